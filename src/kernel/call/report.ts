/**
 * Puts each call and its ending on the record, refused calls too. A model needs exactly one result
 * for each call, so every ending goes through `finish`, whichever step or event caused it.
 * Lesson 5.
 */
import { broke, CHECK_FIRST, isTemporary, messageOf, type Outcome } from "../outcome.ts";
import type { Kernel } from "../part.ts";
import { approvalOf } from "../record/life.ts";
import { hasRun, lifeOf, type Proposal } from "./call.ts";
import type { Step } from "./step.ts";

export const report: Step<Proposal> = async (call, next) => {
  const { id: callId, name: tool, arguments: text, session, by, parent, ownId } = call;
  // A call that comes back after an approval or a crash is on the record already.
  if ((lifeOf(call)?.stage ?? "queued") === "queued") {
    const origin = { by, principal: session.principal, parent, ownId };
    session.emit({ type: "call_proposed", callId, tool, arguments: text, ...origin });
  }
  const begun = session.clock.now();
  const outcome = await next(call);
  return finish(call, outcome, durationSince(begun, call));
};

/** Records a call's ending, unless it waits or has ended. Returns the outcome as it was recorded. */
export function finish(call: Proposal, given: Outcome, durationMs = 0): Outcome {
  const { id: callId, name: tool, session, parent } = call;
  const outcome = truthful(call, given);
  const open = session.state.open.get(callId);
  if (!open || outcome.status === "waiting") return outcome;
  const { status, code, output, media } = outcome;
  const isText = (open.ownId && status === "ok" && typeof outcome.value === "string") || undefined;
  const result = { status, code, output, isText, durationMs, parent, media };
  session.emit({ type: "call_finished", callId, tool, ...result });
  return outcome;
}

/** "Refused" means that the tool never ran. No step can say so of a call that may have run. */
function truthful(call: Proposal, outcome: Outcome): Outcome {
  if (outcome.status !== "refused") return outcome;
  const { name, id, session } = call;
  const { output } = outcome;
  if (hasRun(call)) {
    return isTemporary(outcome)
      ? broke("outcome_unknown", `${output} ${name} had started. ${CHECK_FIRST}`)
      : broke("bad_output", `${name} ran, but its result was withheld: ${output}`);
  }
  if (!(session.flights.get(id)?.hadStarted ?? lifeOf(call)?.start)) return outcome;
  const history = `${name} had started before a crash, and may have taken effect.`;
  return broke("outcome_unknown", `${history} It cannot be run again: ${output}`);
}

/** The time that a person took to answer is left out. */
function durationSince(begun: number, call: Proposal): number {
  const life = lifeOf(call);
  if (life?.stage === "waiting" || life?.stage === "rejected") return 0;
  const from = Math.max(begun, approvalOf(life)?.at ?? begun);
  return Math.max(call.session.clock.now() - from, 0);
}

/** Whatever the later steps do, what comes out is an outcome that is fit to show. */
export function contain(kernel: Kernel): Step<Proposal> {
  return async (call, next) => {
    try {
      const outcome = await next(call);
      const room = Math.min(...kernel.all("room").map((roomFor) => roomFor(call)));
      const output = call.session.shown(outcome.output, room).toWellFormed();
      return output === outcome.output ? outcome : { ...outcome, output };
    } catch (error) {
      const { name, session } = call;
      const cause = session.shown(messageOf(error));
      if (hasRun(call)) return broke("exception", `${name} ran, but a later step broke: ${cause}`);
      // A guard that breaks refuses.
      const output = `${name} was denied, because a check on it broke: ${cause}`;
      return { status: "refused", code: "denied", output, broke: true };
    }
  };
}
