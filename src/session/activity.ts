/**
 * Decides when a session's actions may start. Those that move the conversation go one at a time, so
 * two approvals run a call once. All wait for the recovery from a crash. Closing waits for all of
 * them, so no call outlives its journal.
 */
import { type Clock, deadline, untilSoonAfter } from "../kernel/clock.ts";
import { codedError } from "../kernel/outcome.ts";

/** How an action that was never started ends. `signal` is the one that stopped it. */
type Stopped<T> = (signal?: AbortSignal) => T;
type Action<T> = (signal?: AbortSignal) => Promise<T>;

export class Activity {
  readonly #name: string;
  readonly #clock: Clock;
  readonly #recover: Action<void>;
  readonly #parent: Activity | undefined;
  readonly #underWay = new Set<Promise<unknown>>();
  readonly #stopRecovery = new AbortController();
  #recovery: Promise<void> | undefined;
  #lastQueued: Promise<unknown> = Promise.resolve();
  #isClosed = false;

  /** A sub-agent writes to its parent's journal, so its work is its parent's too. */
  constructor(name: string, clock: Clock, recover: Action<void>, parent?: Activity) {
    this.#name = name;
    this.#clock = clock;
    this.#recover = recover;
    this.#parent = parent;
  }

  /** Runs `action` beside whatever else is under way. Rejects if the session is closed. */
  alongside<T>(
    signal: AbortSignal | undefined,
    stopped: Stopped<T>,
    action: Action<T>,
  ): Promise<T> {
    return this.#track(() => this.#afterRecovery(signal, stopped, action));
  }

  /** Runs `action` after those queued before it. Its deadline starts when it leaves the queue. */
  queued<T>(
    signal: AbortSignal | undefined,
    stopped: Stopped<T>,
    action: Action<T>,
    deadlineMs?: number,
  ): Promise<T> {
    const earlier = this.#lastQueued;
    const work = this.#track(async () => {
      if ((await untilSoonAfter(this.#clock, signal, earlier)) === "aborted")
        return stopped(signal);
      return this.withDeadline(deadlineMs, signal, (limit) =>
        this.#afterRecovery(limit, stopped, action),
      );
    });
    this.#lastQueued = Promise.allSettled([earlier, work]).then(() => {});
    return work;
  }

  withDeadline<T>(
    ms: number | undefined,
    outer: AbortSignal | undefined,
    action: Action<T>,
  ): Promise<T> {
    if (ms === undefined) return action(outer);
    const { signal, cancel } = deadline(this.#clock, ms, outer);
    return action(signal).finally(cancel);
  }

  /** Takes new work until the present work has ended. Then takes no more, and waits for the rest. */
  async close(): Promise<void> {
    if (this.#underWay.size > 0) await Promise.allSettled(this.#underWay);
    this.#isClosed = true;
    await Promise.allSettled(this.#underWay);
  }

  async #afterRecovery<T>(
    signal: AbortSignal | undefined,
    stopped: Stopped<T>,
    action: Action<T>,
  ): Promise<T> {
    this.#recovery ??= this.#track(() => this.#recover(this.#stopRecovery.signal));
    if ((await untilSoonAfter(this.#clock, signal, this.#recovery)) !== "aborted")
      return action(signal);
    // Every later action waits for the recovery too, so it must not be left hanging.
    this.#stopRecovery.abort();
    return stopped(signal);
  }

  async #track<T>(start: () => Promise<T>): Promise<T> {
    if (this.#isClosed) {
      throw codedError("session_closed", `The session "${this.#name}" is closed. Open it again.`);
    }
    const work = this.#parent ? this.#parent.#track(start) : start();
    this.#underWay.add(work);
    return work.finally(() => this.#underWay.delete(work));
  }
}
