/** Gives each tool a breaker, so that a tool that is down gets a rest from calls and retries. */
import { Breaker, type BreakerOptions, type Health } from "../breaker.ts";
import { type Outcome, refused } from "../outcome.ts";
import type { Check } from "./step.ts";
import type { Call } from "./call.ts";
import { isBreakdown } from "../../governance/retry/retry.ts";

/** `recheck` stops a call whose breaker has opened since `check` let it through. */
export function breakers(options?: BreakerOptions): Check<Call> {
  const byTool = new Map<string, Breaker>();
  const probes = new WeakSet<Call>();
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
      let health: Health = "neither";
      try {
        const outcome = await next(call);
        health = healthOf(call, outcome, probes.has(call));
        return outcome;
      } finally {
        record(health);
      }
    },
    async recheck(call, next) {
      const breaker = breakerOf(call);
      return breaker.state === "closed" || probes.has(call) ? next(call) : resting(call, breaker);
    },
  };
}

function healthOf({ tool, isRetry }: Call, outcome: Outcome, isProbe: boolean): Health {
  if (outcome.status === "ok" || outcome.status === "failed") return "success";
  // Where the caller sets the timeout, running into it says nothing about the tool.
  if (outcome.code === "timeout" && tool.timeoutFor) return "neither";
  // A call counts once. Otherwise its own retries would open the breaker.
  return isBreakdown(outcome) && (isProbe || !isRetry) ? "failure" : "neither";
}

function resting({ name }: Call, breaker: Breaker): Outcome {
  const advice = `Try again in ${breaker.secondsLeft} s, or do without it.`;
  return refused("unavailable", `${name} keeps breaking, so it is resting. ${advice}`);
}
