/**
 * Notices a model that is stuck in a loop. Polling repeats calls too, so a repeat counts only if
 * its result is also the same and nothing new happened in between. Lesson 10.
 */

import type { Proposal } from "../../kernel/call/call.ts";
import type { Step } from "../../kernel/call/step.ts";
import type { Stop } from "../../kernel/loop/stops.ts";
import { refused } from "../../kernel/outcome.ts";
import type { Hooks, Part } from "../../kernel/part.ts";
import type { Run } from "../../kernel/record/state.ts";

/** How many different calls are remembered, which is the longest cycle that is noticed. */
const REMEMBERED = 8;
const WARN_AT = 3;
const STOP_AT = 6;

interface Seen {
  readonly name: string;
  readonly arguments: string;
  readonly output: string;
  /** How often, since the model last learnt anything new. */
  times: number;
}

export const repetition: Part = { name: "repetition", start: watchForLoops };

function watchForLoops(): Hooks {
  const seenByRun = new WeakMap<Run, Seen[]>();
  const circling = (run: Run): Seen | undefined =>
    seenByRun.get(run)?.find(({ times }) => times >= STOP_AT);

  const step: Step<Proposal> = async (call, next) => {
    const { run } = call.session;
    if (!run || call.by !== "model") return next(call);
    if (circling(run)) return refused("repeated", `${call.name} did not run: the run is stuck.`);

    const outcome = await next(call);
    if (outcome.status === "waiting") return outcome;
    const seen = seenByRun.get(run) ?? [];
    seenByRun.set(run, seen);
    const times = count(seen, call, outcome.output);
    if (times < WARN_AT) return outcome;
    const advice = outcome.status === "ok" ? "Use it, or do something else" : "Try something else";
    const warning = `[This call has given this same result ${times} times. ${advice}.]`;
    return { ...outcome, output: `${outcome.output}\n${warning}` };
  };

  const stop: Stop = ({ run }) => {
    const name = run && circling(run)?.name;
    if (name === undefined) return undefined;
    return { reason: "stuck", detail: `The model keeps calling ${name}, with the same result.` };
  };
  return { proposal: step, stop };
}

function count(seen: Seen[], { name, arguments: text }: Proposal, output: string): number {
  const same = seen.find(
    (old) => old.name === name && old.arguments === text && old.output === output,
  );
  if (same) return ++same.times;
  for (const old of seen) old.times = 1;
  if (seen.push({ name, arguments: text, output, times: 1 }) > REMEMBERED) seen.shift();
  return 1;
}
