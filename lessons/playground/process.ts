/**
 * A page cannot kill itself to show a crash. A harness acts only through its journal and its
 * timers, so cutting both off has the same effect: only the stored events are left.
 */
import type { Clock, Event, Journal } from "../../src/core.ts";
import { systemClock } from "../../src/kernel/clock.ts";

export interface Process {
  readonly clock: Clock;
  readonly journal: Journal;
  /** Returns a promise that never settles, for the code that was running. */
  kill(): Promise<never>;
}

export function startProcess(stored: Event[], now: () => number): Process {
  let isAlive = true;
  return {
    clock: {
      now,
      random: Math.random,
      after: (ms, action) => systemClock.after(ms, () => isAlive && action()),
    },
    journal: {
      open: () => structuredClone(stored),
      append(_session, event, exact = event) {
        if (isAlive) stored.push(structuredClone(exact));
      },
    },
    kill() {
      isAlive = false;
      return new Promise(() => {});
    },
  };
}
