/**
 * A call before the gate, and after it. What was judged must be what runs, so code from outside the
 * harness never gets a call's `input` itself, only a copy. Lesson 4.
 */
import { copyOf, type JsonObject } from "../../schema/values.ts";
import type { Noted } from "../chain.ts";
import type { Verdict } from "../outcome.ts";
import type { Proposer } from "../record/events.ts";
import type { Life, OpenCall } from "../record/life.ts";
import { argumentText } from "../record/messages.ts";
import type { SessionRecord } from "../record/record.ts";
import type { Asker, Tool } from "../tool.ts";

/** A call as it arrives. Nothing about it has been checked. */
export interface Proposal {
  readonly id: string;
  readonly name: string;
  readonly arguments: string;
  readonly by: Proposer;
  readonly session: SessionRecord;
  readonly signal?: AbortSignal;
  /** The id of the call that this one is made for. */
  readonly parent?: string;
  /** That call, if this one runs inside it. */
  readonly outer?: Call;
  /** Set if the caller chose `id`. */
  readonly ownId?: boolean;
  /** If the call is approved but cannot start just now, let it wait again. */
  readonly keepWaiting?: boolean;
}

/** A call that has passed the gate. */
export interface Call extends Omit<Proposal, "ownId" | "keepWaiting"> {
  readonly tool: Tool;
  /** What is judged and approved. */
  readonly input: JsonObject;
  /** Set by a step that turned the `given` input into a `value`, of which `input` is the JSON. */
  readonly parsed?: { readonly given: JsonObject; readonly value: unknown };
  readonly repairs: readonly string[];
  /** From the steps before the chain, for it to weigh with its own. */
  readonly verdicts: readonly Noted<Verdict>[];
  /** Set for a call that is only tried out. A step must not record it, or show it to outside code. */
  readonly isTrial?: boolean;
}

/** The repair that is listed when a step has changed the input. */
export const REWRITTEN = "rewritten by a step";

export function propose(
  session: SessionRecord,
  name: string,
  input?: unknown,
  by: Proposer = "user",
): Proposal {
  return { id: session.newCallId(), name, arguments: argumentText(input), by, session };
}

/** The proposal of a call that is already on the record. */
export function reopen(session: SessionRecord, call: OpenCall, signal?: AbortSignal): Proposal {
  const { id, name, by, parent } = call;
  return { id, name, arguments: call.arguments, by, parent, session, signal };
}

export function lifeOf({ id, session }: Proposal): Life | undefined {
  return session.state.open.get(id)?.life;
}

/** Whether a tool has run for the call since it entered the pipeline. */
export function hasRun({ id, session }: Proposal): boolean {
  return session.flights.get(id)?.hasRun === true;
}

/** A copy of the input, to hand to a tool's functions or to an outside step. */
export function inputOf(call: Call): JsonObject {
  return copyOf(call.parsed ? call.parsed.value : call.input) as JsonObject;
}

/** The input in the form that the gate takes. */
export function givenInput(call: Call): JsonObject {
  return call.parsed?.given ?? call.input;
}

export function askerOf({ id, session }: Proposal): Asker {
  return { principal: session.principal, callId: id };
}
