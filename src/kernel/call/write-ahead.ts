/**
 * Records "started" before a tool runs, and waits until that is safely stored. So after a crash, a
 * call without this record can be run, and one with it is not run twice.
 */
import { broke, interrupted, messageOf, refused } from "../outcome.ts";
import type { Step } from "./step.ts";
import { riskOf } from "../tool.ts";
import { isResumable } from "../record/life.ts";
import type { Call } from "./call.ts";

export const writeAhead: Step<Call> = async (call, next) => {
  const { id: callId, name: tool, session, signal } = call;
  const open = session.state.open.get(callId);
  const risk = riskOf(call.tool);
  const idempotent = call.tool.idempotent === true;
  if (!open || signal?.aborted) return interrupted(tool);
  if (open.started && !(idempotent && open.started.idempotent)) {
    return broke("outcome_unknown", `${tool} has started once, and is not safe to run again.`);
  }

  session.emit({ type: "call_started", callId, tool, risk, idempotent });
  // A read need not wait for the disk, unless a crash could then make it run twice when it must not.
  // A fallback can come back with the call that it serves, and a caller can repeat its own id.
  const isNamed = session.root.state.named.has(callId);
  const mayComeBack = isResumable(open) || call.by === "fallback" || isNamed;
  if (risk === "L1" && (idempotent || !mayComeBack)) return next(call);
  try {
    await session.flush(signal);
  } catch (error) {
    const cause = `the journal cannot be written (${messageOf(error)})`;
    return refused("not_run", `${tool} did not run, because ${cause}. Mend that, and try again.`);
  }
  return next(call);
};
