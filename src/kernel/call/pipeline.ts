/**
 * The stages. A call goes down this list, and its outcome comes back up. The kernel's own steps
 * keep the guarantees, whatever the parts' steps between them do. Lesson 5.
 */
import type { Kernel } from "../part.ts";
import { approval } from "./approval.ts";
import { breakers } from "./breakers.ts";
import { type Call, lifeOf, type Proposal } from "./call.ts";
import { judging } from "./judge.ts";
import { contain, report } from "./report.ts";
import { run } from "./run.ts";
import { compose, type Handler, late } from "./step.ts";
import { waiting } from "./waiting.ts";
import { writeAhead } from "./write-ahead.ts";

/** Returns `govern`, the one way from a proposal to its outcome. */
export function pipeline(kernel: Kernel): Handler<Proposal> {
  const { gate, all } = kernel;
  const judge = judging(kernel);
  const limits = [breakers(kernel.settings.breaker), ...all("limit")];
  const stages = compose<Proposal, Call>(
    [
      report,
      waiting,
      contain(kernel),
      ...all("proposal"),

      // Is it well formed, and may it run? A yes sends the call down again, so approval comes first.
      gate.step,
      ...all("input"),
      approval(kernel),
      gate.recheck,
      judge.first,

      // A retry or a queue makes the call wait, and a verdict goes out of date meanwhile.
      ...all("attempt"),
      judge.again,
      gate.recheck,

      // May it start now? Storing the start takes time too, so the limits are asked again.
      ...limits.map(({ check }) => late(check)),
      writeAhead,
      ...limits.map(({ recheck }) => late(recheck)),
      ...all("result").map(late),
    ],
    run(kernel),
  );

  return function govern(call) {
    const { id, session } = call;
    // The flight is listed before the first step, since a listener may ask about it at any event.
    const outcome = Promise.resolve(call).then(stages);
    session.flights.set(id, { outcome, hasRun: false, hadStarted: Boolean(lifeOf(call)?.start) });
    const land = (): boolean => session.flights.delete(id);
    outcome.then(land, land);
    return outcome;
  };
}
