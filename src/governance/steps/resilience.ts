/**
 * What to do about a tool that is down, and not just unlucky: stop calling it for a while, and
 * let another answer in its place.
 */
import { Breaker, type BreakerOptions, type Health } from "../../kernel/breaker.ts";
import { type Outcome, refused } from "../../kernel/outcome.ts";
import type { Call, Handler, Proposal, Step } from "../../kernel/pipeline.ts";
import { isBreakdown } from "./retry.ts";

export function breakers(options?: BreakerOptions): Step {
  const byTool = new Map<string, Breaker>();
  return async (call, next) => {
    const breaker = byTool.get(call.name) ?? new Breaker(call.session.clock, options);
    byTool.set(call.name, breaker);
    const record = breaker.admit();
    if (!record) {
      const advice = `Try again in ${breaker.secondsLeft} s, or do without it.`;
      return refused("unavailable", `${call.name} keeps breaking, so it is resting. ${advice}`);
    }
    let health: Health = "neither";
    try {
      const outcome = await next(call);
      if (outcome.status === "ok" || outcome.status === "failed") health = "success";
      // Where the caller sets the timeout, running into it says nothing about the tool.
      const isCallersDoing = outcome.code === "timeout" && call.tool.timeoutFor;
      if (isBreakdown(outcome) && !isCallersDoing) health = "failure";
      return outcome;
    } finally {
      record(health);
    }
  };
}

/** The stand-in takes the whole pipeline, `govern`: being a fallback earns it no rights. */
export function fallback(govern: Handler<Proposal>): Step {
  return (call, next) => {
    const standIn = call.by === "fallback" ? undefined : call.tool.fallback;
    return standIn ? orStandIn(call, standIn, next(call)) : next(call);
  };

  async function orStandIn(call: Call, standIn: string, first: Promise<Outcome>): Promise<Outcome> {
    const { tool, session, signal } = call;
    const outcome = await first;
    if (!mayStandIn(call, outcome)) return outcome;

    const proposal = session.propose(standIn, call.input, "fallback");
    const second = await govern({ ...proposal, parent: call.id, signal });
    const { output } = outcome;
    if (second.status === "refused") {
      return { ...outcome, output: `${output} Its fallback did not run either: ${second.output}` };
    }
    const label = `[${standIn} stood in for ${tool.name}. ${output}]`;
    // The stand-in is a call of its own, and what it changed is undone under its own id.
    const shown = `${label}\n${second.output}`;
    return second.status === "ok" ? { status: "ok", output: shown } : { ...second, output: shown };
  }
}

/** If the first tool may have had its effect, a second must not have it again. */
function mayStandIn({ tool }: Call, outcome: Outcome): boolean {
  if (outcome.code === "unavailable" || outcome.code === "rate_limited") {
    return outcome.status === "refused";
  }
  return isBreakdown(outcome) && tool.idempotent === true;
}
