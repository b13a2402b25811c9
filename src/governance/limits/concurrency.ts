/**
 * Queues the calls of a tool that is at its `maxConcurrent`. A call is judged again while it holds
 * its slot. So with a limit of 1, a policy's check and the tool's effect are one step, and two
 * refunds cannot both see the same balance.
 */

import type { Call } from "../../kernel/call/call.ts";
import type { Step } from "../../kernel/call/step.ts";
import { within } from "../../kernel/clock.ts";
import { interrupted, type Outcome, refused } from "../../kernel/outcome.ts";

declare module "../../kernel/tool.ts" {
  interface Tool<Input> {
    readonly maxConcurrent?: number;
  }
}

/** How long to queue behind calls that have all timed out, and so may never end. */
const PATIENCE_MS = 5_000;

interface Slots {
  taken: number;
  /** How many of those are held by calls that have timed out or were interrupted. */
  overdue: number;
  readonly queue: Set<() => void>;
}

export function concurrencyLimit(): Step<Call> {
  const slotsByTool = new Map<string, Slots>();
  return async (call, next) => {
    const { name, tool } = call;
    if (!tool.maxConcurrent) return next(call);
    const slots = slotsByTool.get(name) ?? { taken: 0, overdue: 0, queue: new Set() };
    slotsByTool.set(name, slots);

    const got = await take(slots, tool.maxConcurrent, call);
    if (got === "aborted") return interrupted(name);
    if (got === "stuck") {
      return refused("unavailable", `${name} is still busy with calls that timed out. Try later.`);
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
  };
}

async function take(slots: Slots, most: number, call: Call): Promise<"slot" | "aborted" | "stuck"> {
  if (slots.taken < most) {
    slots.taken++;
    return "slot";
  }
  let wake = (): void => {};
  const woken = new Promise<void>((resolve) => {
    wake = resolve;
  });
  slots.queue.add(wake);
  for (;;) {
    const waited = await within(call.session.clock, PATIENCE_MS, call.signal, woken);
    if (!slots.queue.has(wake)) return "slot";
    if (waited === "timeout" && slots.overdue < slots.taken) continue;
    slots.queue.delete(wake);
    return waited === "aborted" ? "aborted" : "stuck";
  }
}

async function releaseAfter(slots: Slots, work: Promise<unknown>): Promise<void> {
  slots.overdue++;
  await Promise.allSettled([work]);
  slots.overdue--;
  release(slots);
}

/** The slot goes straight to the first in the queue, so a newcomer cannot take it. */
function release(slots: Slots): void {
  const [wake] = slots.queue;
  if (wake && slots.queue.delete(wake)) wake();
  else slots.taken--;
}
