/**
 * Undo is not a second mechanism. A tool declares the call that reverses what it did, and that
 * call takes the pipeline like any other, under today's rules.
 */

import { type Proposal, propose } from "../../kernel/call/report.ts";
import type { SessionRecord } from "../../kernel/record/record.ts";

/** The call that takes back the latest change that is left, or the reason why there is none. */
export function proposeUndo(session: SessionRecord, skip = false): Proposal | string {
  // A sub-agent's change is its parent's too, and the parent may have taken it back.
  const { changes: left, open } = session.root.state;
  const change = session.state.changes.findLast((own) =>
    left.some(({ callId }) => callId === own.callId),
  );
  if (!change) return "There is nothing to undo.";

  const { callId, tool, undo } = change;
  if ([...open.values()].some((call) => call.by === "undo" && call.parent === callId)) {
    return `The undo of ${tool} is waiting. Approve or reject it first.`;
  }
  if (undo && !skip) return { ...propose(session, undo.name, undo.input, "undo"), parent: callId };

  session.emit({ type: "undo_skipped", callId });
  const fate = skip ? "stays as it is" : "cannot be undone";
  return `The call of ${tool} ${fate}. The next undo takes the change before it.`;
}
