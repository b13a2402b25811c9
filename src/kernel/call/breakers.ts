/** Gives each tool a breaker, so that a tool that is down gets a rest from calls and retries. */
import { Breaker, type BreakerOptions, type Health } from "../breaker.ts";
import { isBreakdown, type Outcome, refused } from "../outcome.ts";
import { type Call, hasRun } from "./call.ts";
import type { Check } from "./step.ts";

/** `recheck` stops a call whose breaker has opened since `check` let it through. */
export function breakers(options?: BreakerOptions): Check<Call> {
  const byTool = new Map<string, Breaker>();
  const probes = new Set<Call>();
  function breakerOf({ name, session }: Call): Breaker {
    const breaker = byTool.get(name) ?? new Breaker(session.clock, options);
    byTool.set(name, breaker);
    return breaker;
  }

  return {
    async check(call, next) {
      const breaker = breakerOf(call);
      const record = breaker.admit();
      if (!record) return resting(call, breaker);
      if (breaker.state === "half-open") probes.add(call);
      // A call counts once. Otherwise its own retries would open the breaker.
      const counts = probes.has(call) || !hasRun(call);
      let health: Health = "neither";
      try {
        const outcome = await next();
        health = healthOf(call, outcome, counts);
        return outcome;
      } finally {
        probes.delete(call);
        record(health);
      }
    },
    recheck(call, next) {
      const breaker = breakerOf(call);
      const mayStart = breaker.state === "closed" || probes.has(call);
      return mayStart ? next() : Promise.resolve(resting(call, breaker));
    },
  };
}

function healthOf({ tool }: Call, outcome: Outcome, counts: boolean): Health {
  if (outcome.status === "ok" || outcome.status === "failed") return "success";
  // Where the caller sets the timeout, running into it says nothing about the tool.
  if (outcome.code === "timeout" && tool.timeoutFor) return "neither";
  return isBreakdown(outcome) && counts ? "failure" : "neither";
}

function resting({ name }: Call, breaker: Breaker): Outcome {
  const advice = `Try again in ${breaker.secondsLeft} s, or do without it.`;
  return refused("unavailable", `${name} keeps breaking, so it is resting. ${advice}`);
}
