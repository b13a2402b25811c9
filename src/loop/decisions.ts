/**
 * A person's decision on a call. It may come at once from a terminal or days later from another
 * process; either way it is recorded like this, and the approval step reads it from the state.
 */
import { type Outcome, refused } from "../kernel/outcome.ts";
import type { Proposal } from "../kernel/pipeline.ts";

export interface Decision {
  readonly approved: boolean;
  /** Who decided, for the record. */
  readonly by?: string;
  /** For the model to read, with a rejection. */
  readonly reason?: string;
}

/** Gives the outcome of a call that was rejected, and nothing for one that may go on. */
export function decide(call: Proposal, decision: Decision, grant?: string): Outcome | undefined {
  const { by = "user", reason } = decision;
  const approved = decision.approved === true;
  const { id: callId, name: tool } = call;
  call.session.emit({ type: "approval_answered", callId, tool, approved, by, reason, grant });
  if (approved) {
    call.session.deciding.add(callId);
    return undefined;
  }
  const why = reason
    ? `: ${reason.toWellFormed()}`
    : ". Do not try it again unless you are asked to.";
  return refused("rejected", `${tool} was rejected by ${by}${why}`);
}
