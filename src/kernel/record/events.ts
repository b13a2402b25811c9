/**
 * Everything that can happen in a session. The screen, the audit log and the saved session all read
 * this one stream, so they cannot disagree. A part adds its own events to `Events`. Lesson 13.
 */
import type { JsonObject } from "../../schema/values.ts";
import type { Media, Outcome, Verdict } from "../outcome.ts";
import type { Principal, Risk } from "../tool.ts";
import type { Block, Finish, Usage } from "./messages.ts";

export type Happening = { [Type in keyof Events]: { type: Type } & Events[Type] }[keyof Events];
export type Event = Readonly<Happening & Stamp>;
export type EventOf<Type> = Extract<Event, { type: Type }>;

export interface Stamp {
  session: string;
  /** Milliseconds since 1970. */
  at: number;
  /** The sub-agent in which it happened, if not the session itself. */
  agent?: string;
  /** Its place in the journal, from 1. An event that is not stored has none. */
  seq?: number;
}

/** The fields of each event, by its type. */
export interface Events {
  session_started: SessionStarted;
  /** An `attachment` joins the prompt, but is not the user's own words. */
  run_started: { prompt: string; attachment?: string; media?: readonly Media[] };
  /** An `objection` sends the last turn back to the model. */
  note_added: { text: string; objection?: boolean };
  turn_started: { model: string };
  turn_finished: { model: string; blocks: readonly Block[]; finish: Finish; usage?: Usage };
  run_finished: RunResult;

  call_proposed: CallProposed;
  /** `input` is there when it is not simply the arguments, parsed. */
  call_judged: OfCall & Verdict & { risk: Risk; repairs: readonly string[]; input?: JsonObject };
  approval_requested: Question;
  approval_answered: ApprovalAnswered;
  /** An approved call could not start, and waits for approval again. */
  call_postponed: OfCall & { reason: string };
  call_started: OfCall & { risk: Risk; idempotent: boolean };
  call_finished: CallFinished;

  text_delta: { text: string };
  thinking_delta: { text: string };
  /** What was streamed so far is void, and the turn starts again. */
  turn_restarted: { reason: string };
  notice: { text: string };
}

export type FinishedTurn = Extract<Happening, { type: "turn_finished" }>;

/** What a model can report while it writes its turn. */
export type Delta = Extract<Happening, { type: `${string}_delta` | "turn_restarted" | "notice" }>;

export interface SessionStarted {
  principal?: Principal;
  owner?: string;
}

export interface OfCall {
  readonly callId: string;
  readonly tool: string;
}

/** A `client` is a model in another program's loop. */
export interface Proposers {
  user: true;
  model: true;
  client: true;
}
export type Proposer = keyof Proposers;

export interface CallProposed extends OfCall {
  arguments: string;
  by: Proposer;
  principal?: Principal;
  /** The id of the call that this one was made for. */
  parent?: string;
  /** Set if the caller chose the id. */
  ownId?: boolean;
}

/** What a person is asked to approve. */
export interface Question extends OfCall {
  readonly input: JsonObject;
  readonly step: string;
  readonly reason: string;
  /** Exactly what will run: the command, a diff, or the arguments. */
  readonly preview: string;
}

export interface ApprovalAnswered extends OfCall {
  approved: boolean;
  by: string;
  reason?: string;
  /** What will not be asked about again in this session. */
  grant?: string;
  /** The input that the person approved in place of the proposed one. */
  input?: JsonObject;
  /** That input, as it is shown if the call comes to wait again. */
  preview?: string;
}

export interface CallFinished extends OfCall {
  status: Exclude<Outcome["status"], "waiting">;
  code?: string;
  output: string;
  /** For a call with the caller's own id: the result was a string, even if it looks like JSON. */
  isText?: boolean;
  durationMs: number;
  parent?: string;
  media?: readonly Media[];
}

export interface RunResult {
  readonly reason:
    | "done"
    | "awaiting_approval"
    | "max_turns"
    | "deadline"
    | "budget"
    | "stuck"
    | "truncated"
    | "invalid_output"
    | "model_error"
    | "aborted";
  /** What the model last said. */
  readonly text: string;
  /** Why the run stopped short, and what to do about it. */
  readonly detail?: string;
  /** Set, with the cause, if this result is not in the journal. */
  readonly unstored?: string;
}
