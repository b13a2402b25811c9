/**
 * Time and randomness as an argument, and the ways to wait. A test of a one-minute cooldown should
 * not take a minute, so nothing in the core reads the global clock. Lesson 8.
 */

export interface Clock {
  /** Milliseconds since 1970. */
  now(): number;
  /** Returns a function that cancels the timer. */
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

/** How long an aborted action still gets to finish, for example to store its outcome. */
export const GRACE_MS = 500;

/** Waits for `work` until `ms` have passed or `signal` fires. It cannot stop the work itself. */
export function within<T>(
  clock: Clock,
  ms: number,
  signal: AbortSignal | undefined,
  work: T | Promise<T>,
): Promise<Waited<T>> {
  return new Promise((resolve, reject) => {
    const disarm = ms === Infinity ? undefined : clock.after(ms, () => end(resolve, "timeout"));
    const unhook = signal && onAbort(signal, () => end(resolve, "aborted"));
    function end<V>(settle: (value: V) => void, value: V): void {
      disarm?.();
      unhook?.();
      settle(value);
    }
    Promise.resolve(work).then(
      (value) => end(resolve, { value }),
      (error) => end(reject, error),
    );
    if (signal?.aborted) end(resolve, "aborted");
  });
}

/** Like `within`, with no time limit. */
export function until<T>(
  signal: AbortSignal | undefined,
  work: T | Promise<T>,
): Promise<Exclude<Waited<T>, "timeout">> {
  return within(systemClock, Infinity, signal, work) as Promise<Exclude<Waited<T>, "timeout">>;
}

/** Like `until`, but after `signal` fires, the work still gets a short time to finish. */
export async function untilSoonAfter<T>(
  clock: Clock,
  signal: AbortSignal | undefined,
  work: Promise<T>,
): Promise<Exclude<Waited<T>, "timeout">> {
  const first = await until(signal, work);
  const waited = first === "aborted" ? await within(clock, GRACE_MS, undefined, work) : first;
  return waited === "timeout" ? "aborted" : waited;
}

/** The reason that a signal carries when its own deadline fired it. */
export class TimeUp extends Error {
  readonly ms: number;

  constructor(ms: number) {
    super("The time is up.");
    this.ms = ms;
  }
}

const waiters = new WeakMap<AbortSignal, Set<() => void>>();

/** Returns a function that unsubscribes. All share one listener, because Node warns at eleven. */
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
