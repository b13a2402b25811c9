/**
 * Everything that can happen in a session. The screen, the audit log, the saved session, undo and
 * replay all read this one stream, so they cannot disagree about what happened.
 */

import type { Heard } from "../chain.ts";
import type { Media, Outcome, Undo, Verdict } from "../outcome.ts";
import type { Principal, Risk } from "../tool.ts";
import type { JsonObject } from "../../schema/values.ts";
import type { Block, Compaction, Finish, Usage } from "./messages.ts";

export type Event = Readonly<Happening & Stamp>;

export type EventOf<Type> = Extract<Event, { type: Type }>;

interface Stamp {
  session: string;
  /** Milliseconds since 1970. */
  at: number;
  /** The sub-agent in which it happened, if not the session itself. */
  agent?: string;
  /** Its place in the journal, from 1. An event that is not stored has none. */
  seq?: number;
}

export type Happening = SessionEvent | CallEvent | Delta;

type SessionEvent =
  | { type: "session_started"; principal?: Principal; role?: string; mode?: Mode }
  | { type: "mode_set"; mode: Mode }
  /** An `attachment` joins the prompt, but is not the user's own words. */
  | { type: "run_started"; prompt: string; attachment?: string; media?: readonly Media[] }
  /** Output came from the `untrusted` source, or a trusted one `vouched` for these destinations. */
  | { type: "flow_noted"; untrusted?: string; vouched?: readonly string[] }
  /** An `objection` sends the last turn back to the model. */
  | { type: "note_added"; text: string; objection?: boolean }
  | { type: "turn_started"; model: string }
  | FinishedTurn
  | ({ type: "compacted"; usage?: Usage } & Compaction)
  /** The model wrote a summary that was too long to be of use. */
  | { type: "summary_discarded"; usage: Usage }
  | ({ type: "run_finished" } & RunResult)
  | { type: "undo_skipped"; callId: string }
  | ({ type: "explained" } & Explanation);

/** From the strictest to the loosest. */
export const MODE_NAMES = ["plan", "careful", "default", "auto"] as const;
export type Mode = (typeof MODE_NAMES)[number];

export type Proposer = "user" | "model" | "client" | "fallback" | "undo";

type CallEvent = { callId: string; tool: string } & (
  | {
      type: "call_proposed";
      arguments: string;
      by: Proposer;
      principal?: Principal;
      role?: string;
      parent?: string;
      /** Set if the caller chose the id. */
      ownId?: boolean;
    }
  /** A Standard Schema turned the `given` input into this one. */
  | { type: "input_parsed"; given: JsonObject; input: JsonObject }
  /** `input` is there when it is not simply the arguments, parsed. */
  | ({ type: "call_judged"; risk: Risk; repairs: readonly string[]; input?: JsonObject } & Verdict)
  | ({ type: "approval_requested" } & Omit<Question, "callId" | "tool">)
  | {
      type: "approval_answered";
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
  /** An approved call could not start, and waits for approval again. */
  | { type: "call_postponed"; reason: string }
  /** The conversation goes on while the call waits. The model will get its ending as a note. */
  | { type: "call_set_aside" }
  | { type: "call_started"; risk: Risk; idempotent: boolean }
  | { type: "undo_declared"; undo: Undo }
  | { type: "call_retried"; reason: string; waitMs: number }
  | {
      type: "call_finished";
      status: Exclude<Outcome["status"], "waiting">;
      code?: string;
      output: string;
      /** For a call with the caller's own id: the result was a string, even if it looks like JSON. */
      isText?: boolean;
      durationMs: number;
      parent?: string;
      undo?: Undo;
      media?: readonly Media[];
    }
);

export interface FinishedTurn {
  type: "turn_finished";
  model: string;
  blocks: readonly Block[];
  finish: Finish;
  usage?: Usage;
}

export type Delta =
  | { readonly type: "text_delta" | "thinking_delta"; readonly text: string }
  /** What was streamed so far is void, and the turn starts again. */
  | { readonly type: "turn_restarted"; readonly reason: string }
  | { readonly type: "notice"; readonly text: string };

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

/** What a person is asked to approve. */
export interface Question {
  readonly callId: string;
  readonly tool: string;
  readonly input: JsonObject;
  readonly step: string;
  readonly reason: string;
  /** Exactly what will run: the command, a diff, or the arguments. */
  readonly preview: string;
  /** Where the call sends something. A yes vouches for these for the rest of the session. */
  readonly destinations?: readonly string[];
}

export interface Explanation extends Verdict {
  readonly tool: string;
  /** Set if there are hooks or other added steps, which a real call would also have to pass. */
  readonly skippedHooks?: boolean;
  /** Each link that was asked, in order. One with no verdict had no opinion. */
  readonly links: readonly Heard[];
}

const PASSING = ["text_delta", "thinking_delta", "turn_started", "explained", "notice"];

/** Whether an event belongs in the journal. The others are only for whoever is watching. */
export function isRecorded(event: Happening): boolean {
  return !PASSING.includes(event.type);
}
