/**
 * Virtual time. A race that needs a minute's wait at the wrong moment never shows on a real clock.
 * Here one timer fires at a time, and all that follows from it settles before the next one fires.
 */
import { seeded } from "../support/random.ts";

export const never = () => new Promise(() => {});

const settle = () => new Promise((resolve) => setImmediate(resolve));

export class Time {
  /** True time, which only goes forward. The oracles use it. */
  now = 0;
  /** What the wall clock shows, less true time. */
  offset = 1_700_000_000_000;
  #timers = new Set();

  /** The clock of one process. Its timers do not fire once the process is dead. */
  clockFor(life) {
    return {
      now: () => this.now + this.offset,
      random: seeded(Number.isInteger(life.number) ? life.number : -2 * life.number).next,
      after: (ms, action) => {
        const timer = { at: this.now + Math.max(ms, 0), action, life };
        this.#timers.add(timer);
        return () => this.#timers.delete(timer);
      },
    };
  }

  async pass(ms) {
    const end = this.now + ms;
    await settle();
    for (let timer = this.#next(end); timer; timer = this.#next(end)) {
      this.#timers.delete(timer);
      if (timer.life.dead) continue;
      this.now = timer.at;
      timer.action();
      await settle();
    }
    this.now = end;
  }

  /** Of timers that are due together, the one that was set first. */
  #next(end) {
    let first = null;
    for (const timer of this.#timers) {
      if (timer.at <= end && (!first || timer.at < first.at)) first = timer;
    }
    return first;
  }
}
