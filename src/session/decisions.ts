/**
 * A person's decision on a call. It may come at once from a terminal or days later from another
 * process; either way it is recorded like this, and the approval step reads it from the state.
 */

import { type Outcome, refused } from "../kernel/outcome.ts";
import type { JsonObject } from "../schema/values.ts";
import { revealed } from "./invisible.ts";
import type { Proposal } from "../kernel/call/report.ts";

export interface Decision {
  readonly approved: boolean;
  /** Who decided, for the record. */
  readonly by?: string;
  /** For the model to read, with a rejection. */
  readonly reason?: string;
}

export type Recorded = { approved: true } | { approved: false; outcome: Outcome };

/** Records the decision. A `grant` is a standing yes, and an `input` replaces the proposed one. */
export function decide(
  call: Proposal,
  decision: Decision,
  { grant, input }: { grant?: string; input?: JsonObject } = {},
): Recorded {
  const { by = "user", reason } = decision;
  // From plain JavaScript this could be "no", or missing. Only `true` is a yes.
  const approved = decision.approved === true;
  const { id: callId, name: tool } = call;
  call.session.emit({
    type: "approval_answered",
    callId,
    tool,
    approved,
    by,
    reason,
    grant,
    input,
    preview: input && revealed(call.session.mask(JSON.stringify(input, null, 2))),
  });
  const vouched = call.session.state.open.get(callId)?.question?.destinations;
  if (approved && vouched) call.session.emit({ type: "flow_noted", vouched });
  if (approved) return { approved };
  const why = reason
    ? `: ${String(reason).toWellFormed()}`
    : ". Do not try it again unless you are asked to.";
  return { approved, outcome: refused("rejected", `${tool} was rejected by ${by}${why}`) };
}
