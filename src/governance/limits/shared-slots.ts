/**
 * Makes `maxConcurrent` hold across instances, if they share a journal that can hand out slots. A call
 * takes one after it has left its own process's queue, and is judged again while it holds both.
 */
import type { Call } from "../../kernel/call/call.ts";
import type { Check, Step } from "../../kernel/call/step.ts";
import { timeoutOf } from "../../kernel/call/timeout.ts";
import { within } from "../../kernel/clock.ts";
import { interrupted, messageOf, type Outcome, refused } from "../../kernel/outcome.ts";
import { backoff, sleep } from "../waits.ts";

/** For Bridle's PostgreSQL journal. It is no part of the public type. */
export interface SharedSlots {
  /** Returns `undefined` if none of the `most` can be had just now. */
  takeSlot(tool: string, most: number): Promise<Slot | undefined>;
}

interface Slot {
  /** It turns false if this process was paused for so long that another may have the slot. */
  isHeld(): boolean;
  /** Never rejects. */
  release(): Promise<void>;
}

/** Each slot is a row to look at. A higher limit is no guard on money, and holds for each process. */
const MOST_SHARED = 1_000;
const POLL_MS = { first: 10, longest: 100 };
/** Beyond the time that the call in front may take, and the time for a dead holder's lease to run out. */
const PATIENCE_MS = 30_000;
const RELEASE_MS = 5_000;

export function sharedSlots(source: SharedSlots): { step: Step<Call>; limit: Check<Call> } {
  const held = new WeakMap<Call, Slot>();
  const step: Step<Call> = async (call, next) => {
    const most = call.tool.maxConcurrent ?? Infinity;
    if (most > MOST_SHARED) return next(call);
    const slot = await take(source, call, most);
    if ("status" in slot) return slot;
    held.set(call, slot);
    let outcome: Outcome | undefined;
    try {
      outcome = await next(call);
      return outcome;
    } finally {
      const lingering = outcome?.status === "error" && outcome.lingering;
      if (lingering) void lingering.then(slot.release, slot.release);
      else await within(call.session.clock, RELEASE_MS, call.signal, slot.release());
    }
  };
  const limit: Check<Call> = {
    check: (_, next) => next(),
    async recheck(call, next) {
      if (held.get(call)?.isHeld() !== false) return next();
      return refused("not_run", `${call.name} did not run: its turn ran out. Call it again.`);
    },
  };
  return { step, limit };
}

async function take(source: SharedSlots, call: Call, most: number): Promise<Slot | Outcome> {
  const { name, session, signal } = call;
  const { clock } = session;
  const giveUpAt = clock.now() + timeoutOf(call) + PATIENCE_MS;
  for (let attempt = 0; clock.now() < giveUpAt; attempt++) {
    const taking = source.takeSlot(name, most);
    try {
      const waited = await within(clock, PATIENCE_MS, signal, taking);
      if (typeof waited !== "string" && waited.value) return waited.value;
      // Nobody is left to use a slot that comes after this.
      taking.then((late) => late?.release()).catch(() => {});
      if (waited === "timeout") throw new Error("it did not answer");
    } catch (error) {
      return refused(
        "not_run",
        `${name} did not run, because the journal cannot be reached (${messageOf(error)}).`,
      );
    }
    await sleep(clock, backoff(clock, attempt, POLL_MS.first, POLL_MS.longest), signal);
    if (signal?.aborted) return interrupted(name);
  }
  return refused("unavailable", `${name} is still busy on another instance. Try later.`);
}
