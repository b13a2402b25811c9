/**
 * The outermost step. It puts each call on the record, refused ones too, and it is where a step
 * that throws ends up: a guard that breaks refuses.
 */
import { broke, messageOf, type Outcome, refused } from "../kernel/outcome.ts";
import type { Proposal, Step } from "../kernel/pipeline.ts";

export const report: Step<Proposal> = async (call, next) => {
  const { id: callId, name: tool, session, by, parent } = call;
  const { stage = "queued", started } = session.state.open.get(callId) ?? {};
  // A call that comes back after an approval or a crash is on the record already.
  if (stage === "queued") {
    const principal = session.principal;
    const role = session.roles.at(-1);
    session.emit({
      type: "call_proposed",
      callId,
      tool,
      arguments: call.arguments,
      by,
      principal,
      role,
      parent,
    });
  }
  const begun = session.clock.now();
  let outcome: Outcome;
  try {
    outcome = await next(call);
  } catch (error) {
    outcome = session.state.open.get(callId)?.started
      ? broke("exception", `${tool} ran, but a later step broke: ${messageOf(error)}`)
      : refused("denied", `${tool} was denied, because a check on it broke: ${messageOf(error)}`);
  }
  if (started && outcome.status === "refused") {
    const history = `${tool} had started before a crash, and may have taken effect.`;
    outcome = broke("outcome_unknown", `${history} It cannot be run again: ${outcome.output}`);
  }
  finish(call, outcome, session.clock.now() - begun);
  return outcome;
};

/** Closes a call. One that waits is not finished, and stays open. */
export function finish(call: Proposal, outcome: Outcome, durationMs = 0): void {
  if (outcome.status === "waiting") return;
  const { status, code, output } = outcome;
  call.session.deciding.delete(call.id);
  call.session.emit({
    type: "call_finished",
    callId: call.id,
    tool: call.name,
    status,
    code,
    output,
    durationMs,
    parent: call.parent,
    undo: outcome.status === "ok" ? outcome.undo : undefined,
  });
}
