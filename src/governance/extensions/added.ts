/**
 * Runs a step that someone added, such as the hooks. It is outside code, so the harness waits for
 * each pass that it starts, and stops waiting for the step itself at an abort.
 */
import { type Call, hasRun } from "../../kernel/call/call.ts";
import type { Handler, Step } from "../../kernel/call/step.ts";
import { until, untilSoonAfter } from "../../kernel/clock.ts";
import { broke, CHECK_FIRST, interrupted, type Outcome, saysNotRun } from "../../kernel/outcome.ts";
import type { Kernel } from "../../kernel/part.ts";
import { deadline } from "../waits.ts";
import { type AddedStep, type CallView, Viewer } from "./view.ts";

export function added(step: AddedStep, kernel: Kernel): Step<Call> {
  const viewer = new Viewer(kernel);
  return async (call, next) => {
    if (call.isTrial) return next(call);
    const { clock } = call.session;
    const returned = new AbortController();
    const passes: Promise<Outcome>[] = [];
    const onward: Handler<CallView> = (view) => {
      const signals = [call.signal, view?.signal, returned.signal];
      const { signal, cancel } = deadline(clock, undefined, ...signals);
      async function start(): Promise<Outcome> {
        if (signal.aborted) return interrupted(call.name);
        const changed = viewer.callFrom(view, { ...call, signal });
        return "status" in changed ? changed : next(changed);
      }
      const earlier = passes.at(-1);
      const pass = (earlier ? after(earlier, start) : start()).finally(cancel);
      passes.push(pass);
      return pass;
    };
    try {
      const working = Promise.resolve(step(viewer.viewOf(call), onward));
      let waited = await until(call.signal, working);
      // A step that has passed the call on still has its outcome to deal with.
      if (passes.length > 0) waited = await untilSoonAfter(clock, call.signal, working);
      return waited === "aborted" ? cutShort(call) : waited.value;
    } finally {
      // The call is about to end, so nothing that the step left behind may start it later.
      returned.abort();
      await Promise.allSettled(passes);
    }
  };
}

/** A step may call `next` twice. The passes take turns, so that each is judged after the last. */
async function after(earlier: Promise<Outcome>, start: () => Promise<Outcome>): Promise<Outcome> {
  const first = await earlier.catch(() => undefined);
  const second = await start();
  // If the first pass ran the tool, a refusal of the second must not hide that.
  return first && !saysNotRun(first) && saysNotRun(second) ? first : second;
}

/** The tool's own output is withheld, because the step may have been there to filter it. */
function cutShort(call: Call): Outcome {
  if (!hasRun(call)) return interrupted(call.name);
  return broke("aborted", `${call.name} was interrupted. ${CHECK_FIRST}`);
}
