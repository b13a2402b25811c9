/**
 * Protects what is behind a tool from a model in a hurry. A call past the limit is refused and not
 * queued, since the wait could be long.
 */
import { askerOf, type Call, inputOf } from "../../kernel/call/call.ts";
import type { Check, LateStep } from "../../kernel/call/step.ts";
import { refused } from "../../kernel/outcome.ts";
import { notAsync } from "../errors.ts";

declare module "../../kernel/tool.ts" {
  interface Tool<Input> {
    readonly rateLimit?: {
      readonly calls: number;
      readonly perMs: number;
      /** Gives each key, such as a customer, a limit of its own. */
      key?(input: Input, context: Asker): string;
    };
  }
}

/** One attempt's place in a limit. It is only reserved until the attempt's start is stored. */
interface Place {
  isReserved: boolean;
}

/** When each counted attempt started, the oldest first. */
type Starts = Map<Place, number>;

/** `check` reserves a place for an attempt, and `recheck` moves that place to the real start. */
export function rateLimit(): Check<Call> {
  /** By tool and key. The one that was used longest ago comes first. */
  const windows = new Map<string, Map<string, Starts>>();
  const places = new WeakMap<Call, Place>();

  const takePlace: LateStep<Call> = async (call, next) => {
    const { name, tool, session } = call;
    const place = places.get(call);
    if (!tool.rateLimit || !place) return next();
    const { calls, perMs } = tool.rateLimit;
    const now = session.clock.now();
    const byKey = windows.get(name) ?? new Map<string, Starts>();
    windows.set(name, byKey);
    const key = notAsync("rateLimit.key()", tool.rateLimit.key?.(inputOf(call), askerOf(call)));
    const starts = startsFor(byKey, String(key), now, perMs);
    starts.delete(place);

    if (starts.size >= calls) {
      const [oldest = now] = starts.values();
      const limit = `${name} allows ${calls} calls in ${perMs / 1000} s`;
      const seconds = Math.ceil((oldest + perMs - now) / 1000);
      return refused("rate_limited", `${limit}. Try again in ${seconds} s.`);
    }
    starts.set(place, now);
    const outcome = await next();
    if (place.isReserved || outcome.status === "refused") starts.delete(place);
    return outcome;
  };
  return {
    check(call, next) {
      if (!call.tool.rateLimit) return next();
      places.set(call, { isReserved: true });
      return takePlace(call, next);
    },
    recheck(call, next) {
      const place = places.get(call);
      if (place) place.isReserved = false;
      return takePlace(call, next);
    },
  };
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

/** It stops at the first start that still counts, so its cost does not grow with the limit. */
function forgetOld(starts: Starts, now: number, perMs: number): void {
  for (const [place, at] of starts) {
    if (at <= now - perMs) starts.delete(place);
    // The clock was set back. The start must not be counted for that much longer.
    else if (at > now) starts.set(place, now);
    else break;
  }
}
