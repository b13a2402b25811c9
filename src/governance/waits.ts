/** Deadlines and pauses on the injected clock, for the parts and for all that is built on them. */
import { type Clock, onAbort, TimeUp, within } from "../kernel/clock.ts";

/** A signal that fires after `ms`, or when one of `outer` does. Call `cancel` when done with it. */
export function deadline(
  clock: Clock,
  ms: number | undefined,
  ...outer: (AbortSignal | undefined)[]
): { signal: AbortSignal; cancel(): void } {
  const controller = new AbortController();
  if (outer.some((signal) => signal?.aborted)) controller.abort();
  const undo = outer.map((signal) => signal && onAbort(signal, () => controller.abort()));
  if (ms !== undefined) undo.push(clock.after(ms, () => controller.abort(new TimeUp(ms))));
  return {
    signal: controller.signal,
    cancel() {
      for (const each of undo) each?.();
    },
  };
}

/** Returns early, without an error, when `signal` fires. */
export async function sleep(clock: Clock, ms: number, signal?: AbortSignal): Promise<void> {
  await within(clock, ms, signal, new Promise(() => {}));
}

/** The wait doubles with each attempt. Jitter cuts up to a quarter, to spread callers out. */
export function backoff(clock: Clock, attempt: number, firstMs: number, mostMs: number): number {
  return Math.round(Math.min(firstMs * 2 ** attempt, mostMs) * (1 - clock.random() / 4));
}
