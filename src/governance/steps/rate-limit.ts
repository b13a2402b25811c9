/**
 * Protects what is behind a tool from a model in a hurry. A call past the limit is refused and not
 * queued, since the wait could be long.
 */
import { refused } from "../../kernel/outcome.ts";
import type { Check, Step } from "../../kernel/pipeline.ts";
import type { Call } from "../call.ts";

/** `check` reserves a place for the call, and `recheck` moves that place to the real start. */
export function rateLimit(): Check<Call> {
  const startsByTool = new Map<string, Map<symbol, number>>();
  const places = new WeakMap<Call, symbol>();

  const check: Step<Call> = async (call, next) => {
    if (!call.tool.rateLimit) return next(call);
    const { calls, perMs } = call.tool.rateLimit;
    const starts = startsByTool.get(call.name) ?? new Map<symbol, number>();
    startsByTool.set(call.name, starts);
    const place = places.get(call) ?? Symbol();
    places.set(call, place);
    starts.delete(place);

    const now = call.session.clock.now();
    forgetOld(starts, now, perMs);
    if (starts.size >= calls) {
      const [oldest = now] = starts.values();
      const limit = `${call.name} allows ${calls} calls in ${perMs / 1000} s`;
      const seconds = Math.ceil((oldest + perMs - now) / 1000);
      return refused("rate_limited", `${limit}. Try again in ${seconds} s.`);
    }
    starts.set(place, now);
    const outcome = await next(call);
    if (outcome.status === "refused") starts.delete(place);
    return outcome;
  };
  return { check, recheck: check };
}

function forgetOld(starts: Map<symbol, number>, now: number, perMs: number): void {
  for (const [place, at] of starts) {
    if (at <= now - perMs) starts.delete(place);
    // The clock was set back. The start must not be counted for that much longer.
    else if (at > now) starts.set(place, now);
  }
}
