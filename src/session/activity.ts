/**
 * Decides when a session's actions may start. Those that move the conversation go one at a time, so
 * two approvals run a call once. All wait for the recovery from a crash. Closing waits for all of
 * them, so no call outlives its journal.
 */
import { codedError } from "../governance/errors.ts";
import { deadline } from "../governance/waits.ts";
import { type Clock, untilSoonAfter } from "../kernel/clock.ts";

export type Work<T> = (signal?: AbortSignal) => Promise<T>;

export interface Job<T> {
  /** Resolves once whoever asks for the work has been let into the session. */
  readonly ready: Promise<void>;
  readonly signal: AbortSignal | undefined;
  readonly work: Work<T>;
  /** The result if `signal` fires before the work has started. */
  stopped(signal?: AbortSignal): T;
}

export class Activity {
  readonly #name: string;
  readonly #clock: Clock;
  readonly #recover: Work<void>;
  readonly #parent: Activity | undefined;
  readonly #underWay = new Set<Promise<unknown>>();
  readonly #stopRecovery = new AbortController();
  #recovery: Promise<void> | undefined;
  #lastQueued: Promise<unknown> = Promise.resolve();
  #isClosed = false;

  /** A sub-agent writes to its parent's journal, so its work is its parent's too. */
  constructor(name: string, clock: Clock, recover: Work<void>, parent?: Activity) {
    this.#name = name;
    this.#clock = clock;
    this.#recover = recover;
    this.#parent = parent;
  }

  /** Runs a job beside whatever else is under way. Rejects if the session is closed. */
  alongside<T>(job: Job<T>): Promise<T> {
    return this.#track(() => this.#afterRecovery(job, job.signal));
  }

  /** Runs a job after those queued before it. Its deadline starts when it leaves the queue. */
  queued<T>(job: Job<T>, deadlineMs?: number): Promise<T> {
    const earlier = this.#lastQueued;
    const work = this.#track(async () => {
      const waited = await untilSoonAfter(this.#clock, job.signal, earlier);
      if (waited === "aborted") return job.stopped(job.signal);
      return this.withDeadline(deadlineMs, job.signal, (limit) => this.#afterRecovery(job, limit));
    });
    this.#lastQueued = Promise.allSettled([earlier, work]).then(() => {});
    return work;
  }

  withDeadline<T>(
    ms: number | undefined,
    outer: AbortSignal | undefined,
    work: Work<T>,
  ): Promise<T> {
    if (ms === undefined) return work(outer);
    const { signal, cancel } = deadline(this.#clock, ms, outer);
    return work(signal).finally(cancel);
  }

  /** Resolves when the calls that a crash interrupted have been dealt with. */
  recovered(ready: Promise<void>): Promise<void> {
    return this.alongside({ ready, signal: undefined, work: async () => {}, stopped() {} });
  }

  /** Takes new work until the present work has ended. Then takes no more, and waits for the rest. */
  async close(): Promise<void> {
    if (this.#underWay.size > 0) await Promise.allSettled(this.#underWay);
    this.#isClosed = true;
    await Promise.allSettled(this.#underWay);
  }

  async #afterRecovery<T>(job: Job<T>, signal: AbortSignal | undefined): Promise<T> {
    // It outlasts a job that is stopped, and `close` must still wait for it.
    const recovery = this.#watch(
      job.ready.then(() => {
        this.#recovery ??= this.#recover(this.#stopRecovery.signal);
        return this.#recovery;
      }),
    );
    if ((await untilSoonAfter(this.#clock, signal, recovery)) !== "aborted")
      return job.work(signal);
    // Every later action waits for the recovery too, so it must not be left hanging.
    this.#stopRecovery.abort();
    return job.stopped(signal);
  }

  async #track<T>(start: () => Promise<T>): Promise<T> {
    if (this.#isClosed) {
      throw codedError("session_closed", `The session "${this.#name}" is closed. Open it again.`);
    }
    return this.#watch(this.#parent ? this.#parent.#track(start) : start());
  }

  #watch<T>(work: Promise<T>): Promise<T> {
    this.#underWay.add(work);
    return work.finally(() => this.#underWay.delete(work));
  }
}
