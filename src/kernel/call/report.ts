/**
 * How a call begins and ends in a session. A model needs exactly one result for each call, so every
 * ending goes through `finish`, whichever step or event caused it.
 */
import { broke, type Outcome } from "../outcome.ts";
import type { Proposer } from "../record/events.ts";
import { argumentText } from "../record/messages.ts";
import type { OpenCall } from "../record/life.ts";
import type { SessionRecord } from "../record/record.ts";

/** A call as it arrives. Nothing about it has been checked. */
export interface Proposal {
  readonly id: string;
  readonly name: string;
  readonly arguments: string;
  readonly by: Proposer;
  readonly session: SessionRecord;
  readonly signal?: AbortSignal;
  /** For a fallback or an undo, the id of the call that it is for. */
  readonly parent?: string;
  /** Set if the caller chose `id`. */
  readonly ownId?: boolean;
  /** If the call is approved but cannot start just now, let it wait again. */
  readonly keepWaiting?: boolean;
}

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

/** Records a call's ending. It does nothing for a call that waits, or that has ended already. */
export function finish(call: Proposal, outcome: Outcome, durationMs = 0): void {
  const open = call.session.state.open.get(call.id);
  if (!open || outcome.status === "waiting") return;
  const { status, code, output, media } = outcome;
  // A call that broke may have made its change, so the undo that it declared still applies.
  const undo =
    status === "ok" ? (outcome.undo ?? open.undo) : status === "error" ? open.undo : undefined;
  const { id: callId, name: tool, parent } = call;
  const isNamed = call.session.root.state.named.has(callId);
  const isText = (isNamed && status === "ok" && typeof outcome.value === "string") || undefined;
  const type = "call_finished";
  call.session.emit({
    type,
    callId,
    tool,
    status,
    code,
    output,
    isText,
    durationMs,
    parent,
    undo,
    media,
  });
}

/** Ends a call that is open but not in the pipeline. Returns the outcome that was recorded. */
export function withdraw(call: Proposal, refusal: Outcome): Outcome {
  const hadStarted = call.session.state.open.get(call.id)?.started;
  const outcome = hadStarted ? afterCrash(call, refusal) : refusal;
  finish(call, outcome);
  return outcome;
}

/** "Refused" means that a call never ran. That is not known of one that started before a crash. */
export function afterCrash({ name }: Proposal, outcome: Outcome): Outcome {
  if (outcome.status !== "refused") return outcome;
  const history = `${name} had started before a crash, and may have taken effect.`;
  return broke("outcome_unknown", `${history} It cannot be run again: ${outcome.output}`);
}
