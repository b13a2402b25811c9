/**
 * A call that leaves the pipeline with no ending would be open for ever. So a call may wait only if
 * it has a question that a person can find, also from another process. Lesson 6.
 */
import { isTemporary, messageOf, refused } from "../outcome.ts";
import { rejectionOf } from "./approval.ts";
import { hasRun, lifeOf, type Proposal } from "./call.ts";
import type { Step } from "./step.ts";

export const waiting: Step<Proposal> = async (call, next) => {
  const { id: callId, name: tool, session, signal } = call;
  const mayPostpone = call.keepWaiting && !lifeOf(call)?.start;
  const outcome = await next(call);
  // This question is in the journal already, so the call can wait even while that is down.
  if (mayPostpone && isTemporary(outcome) && !hasRun(call) && !rejectionOf(call)) {
    session.emit({ type: "call_postponed", callId, tool, reason: outcome.output });
    return { status: "waiting", output: `${outcome.output} The call still waits.` };
  }
  if (outcome.status !== "waiting") return outcome;
  if (lifeOf(call)?.stage !== "waiting" || hasRun(call)) {
    return refused("denied", `${tool} cannot wait, as no question is open: ${outcome.output}`);
  }
  try {
    await session.flush(signal);
    return outcome;
  } catch (error) {
    const unstored = `${tool} needs approval, but the question cannot be stored: ${messageOf(error)}`;
    return { status: "refused", code: "not_run", output: unstored, unstored };
  }
};
