/**
 * Lets another tool answer for one that is down. The fallback is a call of its own and takes the
 * whole pipeline, so it has no more rights than any other call.
 */

import type { Outcome } from "../../kernel/outcome.ts";
import type { Handler, Step } from "../../kernel/call/step.ts";
import { type Proposal, propose } from "../../kernel/call/report.ts";
import { type Call, givenInput } from "../../kernel/call/call.ts";
import { isBreakdown } from "../retry/retry.ts";

export function fallback(govern: Handler<Proposal>): Step<Call> {
  return async (call, next) => {
    const { tool, session, signal } = call;
    // A step may pass a call on twice, and the first pass may have had its effect.
    const { started } = session.state.open.get(call.id) ?? {};
    if (started && !started.idempotent) return next(call);

    const first = await next(call);
    if (!tool.fallback || call.by === "fallback" || !mayFallBack(call, first)) return first;

    const proposal = propose(session, tool.fallback, givenInput(call), "fallback");
    const second = await govern({ ...proposal, parent: call.id, signal });
    if (second.status === "refused") {
      const output = `${first.output} Its fallback did not run either: ${second.output}`;
      return { ...first, output };
    }
    const output = `[${tool.fallback} stood in for ${tool.name}. ${first.output}]\n${second.output}`;
    // What the fallback changed is undone under its own id, so its `undo` is not passed on.
    return second.status === "ok" ? { ...second, output, undo: undefined } : { ...second, output };
  };
}

/** If the first tool may have had its effect, a second must not have it again. */
function mayFallBack({ tool }: Call, outcome: Outcome): boolean {
  if (outcome.code === "unavailable" || outcome.code === "rate_limited") {
    return outcome.status === "refused";
  }
  return isBreakdown(outcome) && tool.idempotent === true;
}
