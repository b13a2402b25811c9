/**
 * Protects what is behind a tool from a model in a hurry. Too many calls in a period are refused,
 * since the wait could be long; too many at once are queued, since it will be short.
 */
import { within } from "../../kernel/clock.ts";
import { interrupted, type Outcome, refused } from "../../kernel/outcome.ts";
import type { Call, Handler, Step } from "../../kernel/pipeline.ts";

export function rateLimit(): Step {
  const startsByTool = new Map<string, number[]>();
  return (call, next) => {
    if (!call.tool.rateLimit) return next(call);
    const { calls, perMs } = call.tool.rateLimit;
    const now = call.session.clock.now();
    const starts = (startsByTool.get(call.name) ?? []).filter((start) => start > now - perMs);
    if (starts.length < calls) {
      startsByTool.set(call.name, [...starts, now]);
      return next(call);
    }
    const seconds = Math.ceil(((starts[0] ?? now) + perMs - now) / 1000);
    const limit = `${call.name} allows ${calls} calls in ${perMs / 1000} s`;
    return Promise.resolve(refused("rate_limited", `${limit}. Try again in ${seconds} s.`));
  };
}

/** How long to queue behind calls that have all timed out, and so may never end. */
const PATIENCE_MS = 5_000;

interface Slots {
  taken: number;
  /** How many of those are held by calls that nobody waits for any more. */
  overdue: number;
  readonly queue: Set<() => void>;
}

export function concurrencyLimit(): Step {
  const slotsByTool = new Map<string, Slots>();
  return (call, next) => {
    if (!call.tool.maxConcurrent) return next(call);
    const slots = slotsByTool.get(call.name) ?? { taken: 0, overdue: 0, queue: new Set() };
    slotsByTool.set(call.name, slots);
    return inSlot(slots, call.tool.maxConcurrent, call, next);
  };
}

async function inSlot(slots: Slots, most: number, call: Call, next: Handler): Promise<Outcome> {
  if (slots.taken < most) {
    slots.taken++;
  } else {
    const refusal = await queue(slots, call);
    if (refusal) return refusal;
  }
  let outcome: Outcome | undefined;
  try {
    outcome = await next(call);
    return outcome;
  } finally {
    // A timeout ends the waiting and not the work, which still loads the service behind the tool.
    const lingering = outcome?.status === "error" && outcome.lingering;
    if (lingering) void releaseAfter(slots, lingering);
    else release(slots);
  }
}

/** Gives nothing once a slot has been handed to the call. */
async function queue(slots: Slots, { name, session, signal }: Call): Promise<Outcome | undefined> {
  let wake = (): void => {};
  const woken = new Promise<void>((resolve) => {
    wake = resolve;
  });
  slots.queue.add(wake);
  for (;;) {
    const waited = await within(session.clock, PATIENCE_MS, signal, woken);
    if (!slots.queue.has(wake)) return undefined;
    if (waited === "timeout" && slots.overdue < slots.taken) continue;
    slots.queue.delete(wake);
    if (waited === "aborted") return interrupted(name);
    return refused("unavailable", `${name} is still busy with calls that timed out. Try later.`);
  }
}

async function releaseAfter(slots: Slots, work: Promise<unknown>): Promise<void> {
  slots.overdue++;
  await Promise.allSettled([work]);
  slots.overdue--;
  release(slots);
}

function release(slots: Slots): void {
  const [wake] = slots.queue;
  if (wake && slots.queue.delete(wake)) wake();
  else slots.taken--;
}
