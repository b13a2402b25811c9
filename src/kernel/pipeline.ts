/**
 * One path for every call. A check that each caller must remember is a check that some caller
 * forgets, so the checks are steps in a list, and the list is the only way to a tool.
 *
 * A step may answer in the tool's place, pass the call on, or do something with the outcome on
 * its way back. Steps nest like brackets: the first to see the call is the last to see the outcome.
 */
import type { JsonObject } from "../schema/values.ts";
import type { SessionRecord, SessionView } from "../session/record.ts";
import type { Outcome } from "./outcome.ts";
import type { Answer, Tool } from "./tool.ts";

export type Handler<C = Call> = (call: C) => Promise<Outcome>;
export type Step<In = Call, Out = In> = (call: In, next: Handler<Out>) => Promise<Outcome>;

export function compose<C>(steps: readonly Step<C>[], last: Handler<C>): Handler<C> {
  return steps.reduceRight<Handler<C>>((next, step) => (call) => step(call, next), last);
}

export type Proposer = "user" | "model" | "client" | "fallback" | "undo";

/** A call as it arrives. Nothing about it has been checked. */
export interface Proposal {
  readonly id: string;
  readonly name: string;
  readonly arguments: string;
  readonly by: Proposer;
  readonly session: SessionRecord;
  readonly signal?: AbortSignal;
  /** The call that this one stands in for, or takes back. */
  readonly parent?: string;
  /** Called once the call is sure not to wait for a person. */
  readonly onAdmitted?: () => void;
}

/** A call that has passed the gate. The optional fields are what steps tell later steps. */
export interface Call extends Proposal {
  readonly tool: Tool;
  readonly input: JsonObject;
  readonly repairs: readonly string[];
  /** The verdict so far. A step ahead of the permission chain may set one, for it to weigh. */
  readonly verdict?: Verdict;
  readonly attempt?: Attempt;
}

/** What an added step sees of a call. It may change `input` and `signal`, and tighten `verdict`. */
export interface CallView
  extends Pick<Call, "id" | "name" | "by" | "tool" | "input" | "verdict" | "signal"> {
  readonly session: SessionView;
}

/** An answer, and the step or link that gave it. */
export interface Verdict extends Answer {
  readonly step: string;
}

/** What a running tool and its timeout have to tell each other. */
export interface Attempt {
  /** Its signal is the one that the tool gets. */
  readonly controller: AbortController;
  outputSoFar?: () => string;
}
