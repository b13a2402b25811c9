import { setImmediate as idle } from "node:timers/promises";

/** A clock that moves only when it is told to. */
export function manualClock() {
  const timers = new Set();
  let now = 0;
  const clock = {
    now: () => now,
    random: () => 0,
    after(ms, action) {
      const timer = { at: now + ms, action };
      timers.add(timer);
      return () => timers.delete(timer);
    },
    async advance(ms) {
      const end = now + ms;
      for (;;) {
        await idle();
        const [due] = [...timers].filter(({ at }) => at <= end).sort((a, b) => a.at - b.at);
        if (!due) break;
        timers.delete(due);
        now = due.at;
        due.action();
      }
      now = end;
    },
    /** Lets an hour pass, and gives what `work` came to. */
    async finish(work) {
      work.catch(() => {});
      await clock.advance(3_600_000);
      return work;
    },
  };
  return clock;
}

/** A clock on which every wait under a minute passes at once, and is noted. */
export function hastyClock() {
  const waits = [];
  const after = (ms, action) => {
    if (ms > 60_000) return () => {};
    waits.push(ms);
    const timer = setTimeout(action, 0);
    return () => clearTimeout(timer);
  };
  return { waits, after, now: () => 0, random: () => 0 };
}
