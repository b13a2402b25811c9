/**
 * The outermost step. It puts each call and its ending on the record, refused calls too. It also
 * catches whatever a later step throws: a guard that breaks refuses.
 */
import { broke, messageOf, type Outcome } from "../../kernel/outcome.ts";
import type { Step } from "../../kernel/call/step.ts";
import { afterCrash, finish, type Proposal } from "../../kernel/call/report.ts";

export const report: Step<Proposal> = async (call, next) => {
  const { session } = call;
  const { stage = "queued", started } = session.state.open.get(call.id) ?? {};
  // A call that comes back after an approval or a crash is on the record already.
  if (stage === "queued") recordProposal(call);
  const begun = session.clock.now();
  let outcome: Outcome;
  try {
    outcome = await next(call);
  } catch (error) {
    outcome = stepBroke(call, session.mask(messageOf(error)));
  }
  // A postponed call's question is in the journal already, so it can wait while that is down.
  if (call.keepWaiting && !started && isPassing(outcome)) outcome = postpone(call, outcome);
  else if (outcome.status === "waiting") outcome = await onceStored(call, outcome);
  if (started) outcome = afterCrash(call, outcome);
  finish(call, outcome, durationSince(begun, call));
  return outcome;
};

function recordProposal(call: Proposal): void {
  const { id: callId, name: tool, arguments: text, session, by, parent, ownId } = call;
  const who = { by, principal: session.principal, role: session.roles.at(-1), parent, ownId };
  session.emit({ type: "call_proposed", callId, tool, arguments: text, ...who });
}

function stepBroke({ id, name, session }: Proposal, message: string): Outcome {
  return session.state.open.get(id)?.started
    ? broke("exception", `${name} ran, but a later step broke: ${message}`)
    : {
        status: "refused",
        code: "denied",
        output: `${name} was denied, because a check on it broke: ${message}`,
        broke: true,
      };
}

/** Whether the same call might well start if it were tried later. */
export function isPassing(outcome: Outcome): boolean {
  if (outcome.status !== "refused") return false;
  return outcome.broke || ["rate_limited", "unavailable", "not_run"].includes(outcome.code);
}

function postpone({ id: callId, name: tool, session }: Proposal, { output }: Outcome): Outcome {
  session.emit({ type: "call_postponed", callId, tool, reason: output });
  return { status: "waiting", output: `${output} The call still waits.` };
}

/** No other process can answer a question that is not in the journal, so such a call cannot wait. */
async function onceStored({ name, session, signal }: Proposal, waiting: Outcome): Promise<Outcome> {
  try {
    await session.flush(signal);
    return waiting;
  } catch (error) {
    const unstored = `${name} needs approval, but the question cannot be stored: ${messageOf(error)}`;
    return { status: "refused", code: "not_run", output: unstored, unstored };
  }
}

/** The time that a person took to answer is left out. */
function durationSince(begun: number, { id, session }: Proposal): number {
  const open = session.state.open.get(id);
  if (open?.stage === "waiting") return 0;
  // A step may pass a call on again after a question that got no answer.
  const approvedAt = (open?.question && (open.approvedAt ?? open.started?.at)) ?? begun;
  return Math.max(session.clock.now() - Math.max(begun, approvedAt), 0);
}
