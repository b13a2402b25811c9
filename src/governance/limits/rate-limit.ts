/**
 * Protects what is behind a tool from a model in a hurry. A call past the limit is refused and not
 * queued, since the wait could be long.
 */

import { refused } from "../../kernel/outcome.ts";
import type { Check, Step } from "../../kernel/call/step.ts";
import { askerOf, type Call, inputOf } from "../../kernel/call/call.ts";

/** When each counted call started. */
type Starts = Map<symbol, number>;

/** `check` reserves a place for the call, and `recheck` moves that place to the real start. */
export function rateLimit(): Check<Call> {
  /** By tool and key. The one that was used longest ago comes first. */
  const windows = new Map<string, Map<string, Starts>>();
  const places = new WeakMap<Call, symbol>();

  const check: Step<Call> = async (call, next) => {
    if (!call.tool.rateLimit) return next(call);
    const { calls, perMs } = call.tool.rateLimit;
    const now = call.session.clock.now();
    const byKey = windows.get(call.name) ?? new Map<string, Starts>();
    windows.set(call.name, byKey);
    const key = String(call.tool.rateLimit.key?.(inputOf(call), askerOf(call)));
    const starts = startsFor(byKey, key, now, perMs);
    const place = places.get(call) ?? Symbol();
    places.set(call, place);
    starts.delete(place);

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

/** Also drops the keys whose starts are all past, so that one for each customer does not pile up. */
function startsFor(byKey: Map<string, Starts>, key: string, now: number, perMs: number): Starts {
  const starts: Starts = byKey.get(key) ?? new Map();
  forgetOld(starts, now, perMs);
  byKey.delete(key);
  for (const [other, theirs] of byKey) {
    forgetOld(theirs, now, perMs);
    if (theirs.size > 0) break;
    byKey.delete(other);
  }
  byKey.set(key, starts);
  return starts;
}

function forgetOld(starts: Starts, now: number, perMs: number): void {
  for (const [place, at] of starts) {
    if (at <= now - perMs) starts.delete(place);
    // The clock was set back. The start must not be counted for that much longer.
    else if (at > now) starts.set(place, now);
  }
}
