/**
 * Watches the real steps, links and breakers, and skips those that the learner has switched off.
 * Nothing in the product may switch a guard off, so this exists only in the page: build.ts puts
 * these three wrappers in place of the kernel's own.
 */
import { type BreakerOptions, Breaker as RealBreaker } from "../../src/kernel/breaker.ts";
import type { Proposal } from "../../src/kernel/call/call.ts";
import { type Handler, compose as realCompose, type Step } from "../../src/kernel/call/step.ts";
import type { Heard, Judgement, Link } from "../../src/kernel/chain.ts";
import { judge as realJudge } from "../../src/kernel/chain.ts";
import type { Clock } from "../../src/kernel/clock.ts";
import type { Outcome, Verdict } from "../../src/kernel/outcome.ts";
import { STEPS, switchOf } from "./steps.ts";

// The files that are pointed here get everything else unchanged.
export * from "../../src/kernel/breaker.ts";
export * from "../../src/kernel/call/step.ts";
export * from "../../src/kernel/chain.ts";

export type Mark = "passed" | "skipped" | "asked" | "stopped";

/** The way that one call took. */
export interface Trace {
  readonly tool: string;
  /** By the step's place in the list. A step that the call never reached has none. */
  readonly marks: Mark[];
  heard: readonly Heard[];
  ran: boolean;
}

export interface Probe {
  /** The steps and links that are switched off. */
  readonly off: ReadonlySet<string>;
  readonly breakers: Map<string, RealBreaker>;
  trace?: Trace;
}

/** Each game has a clock of its own, and every call carries it. So it serves as the key. */
export const probes = new WeakMap<Clock, Probe>();

export function compose(steps: Step<Proposal>[], last: Handler<Proposal>): Handler<Proposal> {
  if (steps.length !== STEPS.length) {
    throw new Error(`The pipeline has ${steps.length} steps, and ${STEPS.length} names.`);
  }
  const govern = realCompose<Proposal>(steps.map(watched), (call) => {
    traceOf(call).ran = true;
    return last(call);
  });
  return (call) => {
    probeOf(call.session.clock).trace = { tool: call.name, marks: [], heard: [], ran: false };
    return govern(call);
  };
}

function watched(step: Step<Proposal>, place: number): Step<Proposal> {
  return async (call, next) => {
    const { marks } = traceOf(call);
    const isOff = probeOf(call.session.clock).off.has(switchOf(STEPS[place] ?? ""));
    marks[place] = isOff ? "skipped" : "passed";
    if (isOff) return next(call);
    let below: Outcome | undefined;
    const outcome = await step(call, async (passed) => {
      below = await next(passed);
      return below;
    });
    // A step that only hands an outcome back up did not cause it.
    if (outcome.status === below?.status) return outcome;
    if (outcome.status === "waiting") marks[place] = "asked";
    else if (outcome.status === "refused" || !below) marks[place] = "stopped";
    return outcome;
  };
}

export async function judge(
  links: readonly Link<Proposal>[],
  call: Proposal,
  earlier?: readonly Verdict[],
): Promise<Judgement> {
  const { off } = probeOf(call.session.clock);
  const switchedOn = links.filter(({ name }) => !off.has(name));
  const judgement = await realJudge(switchedOn, call, earlier);
  traceOf(call).heard = judgement.heard;
  return judgement;
}

/** The step makes a tool's breaker during that tool's first call. */
export class Breaker extends RealBreaker {
  constructor(clock: Clock, options?: BreakerOptions) {
    super(clock, options);
    const { breakers, trace } = probeOf(clock);
    if (trace) breakers.set(trace.tool, this);
  }
}

function probeOf(clock: Clock): Probe {
  const probe = probes.get(clock);
  if (!probe) throw new Error("This harness has no probe. Make it with Game.");
  return probe;
}

function traceOf({ session }: Proposal): Trace {
  const { trace } = probeOf(session.clock);
  if (!trace) throw new Error("A call was judged outside the pipeline.");
  return trace;
}
