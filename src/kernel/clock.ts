/**
 * Time and chance, as an argument. A test of a one-minute cooldown should not take a minute, so
 * nothing in the core reads the global clock.
 */

export interface Clock {
  /** Milliseconds since 1970. */
  now(): number;
  /** Returns the way to cancel. */
  after(ms: number, action: () => void): () => void;
  /** From 0 up to 1, for jitter and ids. */
  random(): number;
}

/** A timer set for longer than this fires at once. */
const LONGEST_TIMER = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: Date.now,
  random: Math.random,
  after(ms, action) {
    const timer = setTimeout(action, Math.min(ms, LONGEST_TIMER));
    return () => clearTimeout(timer);
  },
};

export type Waited<T> = { readonly value: T } | "timeout" | "aborted";

/** Stops waiting for `work` after `ms`, or on `signal`. It cannot stop the work itself. */
export function within<T>(
  clock: Clock,
  ms: number,
  signal: AbortSignal | undefined,
  work: Promise<T>,
): Promise<Waited<T>> {
  return new Promise((resolve, reject) => {
    const disarm = ms === Infinity ? undefined : clock.after(ms, () => end(resolve, "timeout"));
    const unhook = signal && onAbort(signal, () => end(resolve, "aborted"));
    function end<V>(settle: (value: V) => void, value: V): void {
      disarm?.();
      unhook?.();
      settle(value);
    }
    work.then(
      (value) => end(resolve, { value }),
      (error) => end(reject, error),
    );
    if (signal?.aborted) end(resolve, "aborted");
  });
}

/** The reason with which a deadline's signal fires. */
export const TIME_UP = new Error("The time is up.");

/** A signal that fires when `outer` does, or after `ms`. Call `cancel` when the work is done. */
export function deadline(
  clock: Clock,
  ms: number | undefined,
  outer?: AbortSignal,
): { signal: AbortSignal | undefined; cancel(): void } {
  if (ms === undefined) return { signal: outer, cancel() {} };
  const controller = new AbortController();
  if (outer?.aborted) controller.abort();
  const unhook = outer && onAbort(outer, () => controller.abort());
  const disarm = clock.after(ms, () => controller.abort(TIME_UP));
  return {
    signal: controller.signal,
    cancel() {
      unhook?.();
      disarm();
    },
  };
}

/** Ends early, and quietly, on `signal`. */
export async function sleep(clock: Clock, ms: number, signal?: AbortSignal): Promise<void> {
  await within(clock, ms, signal, new Promise(() => {}));
}

/** Doubles with each attempt, less up to a quarter, so that callers do not all return together. */
export function backoff(clock: Clock, attempt: number, firstMs: number, mostMs: number): number {
  return Math.round(Math.min(firstMs * 2 ** attempt, mostMs) * (1 - clock.random() / 4));
}

const waiters = new WeakMap<AbortSignal, Set<() => void>>();

/** One real listener serves all who wait on a signal: Node prints a warning at the eleventh. */
export function onAbort(signal: AbortSignal, action: () => void): () => void {
  const actions = waiters.get(signal) ?? new Set();
  if (!waiters.has(signal)) {
    waiters.set(signal, actions);
    signal.addEventListener("abort", () => {
      for (const each of actions) each();
    });
  }
  actions.add(action);
  return () => actions.delete(action);
}
