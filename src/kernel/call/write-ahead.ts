/**
 * Records "started" before a tool runs, and waits until that is safely stored. So after a crash, a
 * call without this record can be run, and one with it is not run twice. Lesson 13.
 */
import { broke, interrupted, messageOf, refused } from "../outcome.ts";
import { isResumable } from "../record/life.ts";
import { riskOf } from "../tool.ts";
import type { Call } from "./call.ts";
import type { Step } from "./step.ts";

export const writeAhead: Step<Call> = async (call, next) => {
  const { id: callId, name: tool, session, signal } = call;
  const open = session.state.open.get(callId);
  const risk = riskOf(call.tool);
  const idempotent = call.tool.idempotent === true;
  if (!open || signal?.aborted) return interrupted(tool);
  const { start } = open.life;
  if (start && !(idempotent && start.idempotent)) {
    return broke("outcome_unknown", `${tool} has started once, and is not safe to run again.`);
  }

  // An inner call can come back with the call around it, and a caller can repeat its own id.
  const mayComeBack = isResumable(open) || open.isInner || open.ownId;
  session.emit({ type: "call_started", callId, tool, risk, idempotent });
  // A read need not wait for the disk, unless a crash could then make it run twice when it must not.
  if (risk === "L1" && (idempotent || !mayComeBack)) return next(call);
  try {
    await session.flush(signal);
  } catch (error) {
    const cause = `the journal cannot be written (${messageOf(error)})`;
    return refused("not_run", `${tool} did not run, because ${cause}. Mend that, and try again.`);
  }
  return next(call);
};
