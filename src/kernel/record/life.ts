/**
 * Where one call stands, folded from its events.
 *
 *   queued ──▶ proposed ──▶ waiting ⇄ approved ──▶ started ──▶ finished, and no longer open
 *                  └──────────────────────────────────▲
 */
import type { Undo } from "../outcome.ts";
import type { Risk } from "../tool.ts";
import type { JsonObject } from "../../schema/values.ts";
import type { Event, Proposer, Question } from "./events.ts";

/** A call that has no outcome yet. */
export interface OpenCall {
  readonly id: string;
  readonly name: string;
  arguments: string;
  readonly by: Proposer;
  readonly parent?: string;
  readonly agent?: string;
  stage: "queued" | "proposed" | "waiting" | "approved" | "started";
  question?: Question;
  /** When a person approved `question`, if one has. */
  approvedAt?: number;
  started?: { readonly risk: Risk; readonly idempotent: boolean; readonly at: number };
  undo?: Undo;
  /** Set if `arguments` are those that the person approved, in place of the proposed ones. */
  isChanged?: boolean;
  isSetAside?: boolean;
  parsed?: { readonly given: JsonObject; readonly input: JsonObject };
}

export function advance(call: OpenCall, event: Event): void {
  switch (event.type) {
    case "input_parsed":
      call.parsed = event;
      break;
    case "approval_requested": {
      const { callId, tool, input, step, reason, preview, destinations } = event;
      const question = { callId, tool, input, step, reason, preview };
      call.question = destinations ? { ...question, destinations } : question;
      Object.assign(call, { stage: "waiting", approvedAt: undefined, isChanged: false });
      break;
    }
    case "approval_answered":
      if (event.approved) Object.assign(call, { stage: "approved", approvedAt: event.at });
      if (event.input) change(call, event.input, event.preview);
      break;
    case "call_postponed":
      Object.assign(call, { stage: "waiting", approvedAt: undefined, started: undefined });
      break;
    case "call_set_aside":
      call.isSetAside = true;
      break;
    case "call_started":
      Object.assign(call, { stage: "started", started: event });
      break;
    case "undo_declared":
      call.undo = event.undo;
  }
}

/** If the call comes to wait again, its question must show what would now run. */
function change(call: OpenCall, input: JsonObject, preview = JSON.stringify(input)): void {
  call.question &&= { ...call.question, input, preview, destinations: undefined };
  call.arguments = JSON.stringify(input);
  call.isChanged = true;
}

/** Whether the call is the session's own, and not part of a sub-agent's work or of another call. */
export function isOwn(call: OpenCall): boolean {
  return call.agent === undefined && call.by !== "fallback";
}

/** Whether the call can still run after a crash: by `resume`, or by a person's approval. */
export function isResumable(call: OpenCall): boolean {
  return isOwn(call) && (call.by === "model" || call.question !== undefined);
}

/** Whether a person can decide the call. `isLive` says that some process may be working on it. */
export function isUndecided({ stage, agent }: OpenCall, isLive: boolean): boolean {
  // A sub-agent's call, if decided here, would run with this session's wider role.
  if (agent !== undefined) return false;
  // If a crash came between the approval and the start, the approval may be given again.
  return stage === "waiting" || (stage === "approved" && !isLive);
}
