/**
 * Gives each tool breakers, so that a tool that is down gets a rest from calls and retries. One
 * customer's bad input must not switch a tool off for the others. So each principal has a breaker of
 * their own, and the one that they all share counts each of them once. Lesson 9.
 */
import { canonical } from "../../schema/values.ts";
import { Breaker, type BreakerOptions, FAILURES, type Health } from "../breaker.ts";
import { isBreakdown, type Outcome, refused } from "../outcome.ts";
import { type Call, hasRun } from "./call.ts";
import type { Check } from "./step.ts";

interface Breakers {
  readonly shared: Breaker;
  /** By principal. The one that was used longest ago comes first. */
  readonly own: Map<string, Breaker>;
  /** The principals who have had an error since the last success. */
  readonly failing: Set<string>;
}

/** For each tool. A principal who is forgotten gets a few more tries, and nothing worse. */
const PRINCIPALS_KEPT = 10_000;

/** `recheck` stops a call whose breaker has opened since `check` let it through. */
export function breakers(options?: BreakerOptions): Check<Call> {
  const byTool = new Map<string, Breakers>();
  const probes = new WeakMap<Breaker, Call>();

  /** The shared breaker comes last. */
  function breakersOf(call: Call): { list: Breaker[]; failing: Set<string> } {
    const fresh = (): Breaker => new Breaker(call.session.clock, options);
    const all = byTool.get(call.name) ?? { shared: fresh(), own: new Map(), failing: new Set() };
    byTool.set(call.name, all);
    const { shared, own, failing } = all;
    const who = whoIs(call);
    if (who === undefined) return { list: [shared], failing };
    const mine = own.get(who) ?? fresh();
    own.delete(who);
    own.set(who, mine);
    if (own.size > PRINCIPALS_KEPT) own.delete(own.keys().next().value);
    return { list: [mine, shared], failing };
  }

  /** An error counts for all only if it is a new principal's, and for a probe only after enough of those. */
  function sharedHealth(
    call: Call,
    health: Health,
    failing: Set<string>,
    isProbe: boolean,
  ): Health {
    const who = whoIs(call);
    if (health === "success") failing.clear();
    if (health !== "failure" || who === undefined) return health;
    if (failing.has(who)) return "neither";
    if (failing.size < PRINCIPALS_KEPT) failing.add(who);
    return isProbe && failing.size < (options?.failures ?? FAILURES) ? "neither" : "failure";
  }

  return {
    async check(call, next) {
      const { list, failing } = breakersOf(call);
      const isRetry = hasRun(call);
      const reports: ((health: Health) => void)[] = [];
      let outcome: Outcome | undefined;
      try {
        for (const breaker of list) {
          const report = breaker.admit();
          if (!report) return resting(call, breaker);
          const isProbe = breaker.state === "half-open";
          if (isProbe) probes.set(breaker, call);
          reports.push((given) => {
            // A call counts once. Otherwise its own retries would open the breaker.
            const health = given === "failure" && isRetry && !isProbe ? "neither" : given;
            if (isProbe) probes.delete(breaker);
            report(breaker === list.at(-1) ? sharedHealth(call, health, failing, isProbe) : health);
          });
        }
        outcome = await next();
        return outcome;
      } finally {
        for (const report of reports) report(healthOf(call, outcome));
      }
    },
    recheck(call, next) {
      const mayStart = (each: Breaker): boolean =>
        each.state === "closed" || probes.get(each) === call;
      const shut = breakersOf(call).list.find((each) => !mayStart(each));
      return shut ? Promise.resolve(resting(call, shut)) : next();
    },
  };
}

function whoIs({ session }: Call): string | undefined {
  return session.root.state.started?.owner ?? (session.principal && canonical(session.principal));
}

function healthOf({ tool }: Call, outcome: Outcome | undefined): Health {
  if (outcome?.status === "ok" || outcome?.status === "failed") return "success";
  // Where the caller sets the timeout, running into it says nothing about the tool.
  if (!outcome || (outcome.code === "timeout" && tool.timeoutFor)) return "neither";
  return isBreakdown(outcome) ? "failure" : "neither";
}

function resting({ name }: Call, breaker: Breaker): Outcome {
  const advice = `Try again in ${breaker.secondsLeft} s, or do without it.`;
  return refused("unavailable", `${name} keeps breaking, so it is resting. ${advice}`);
}
