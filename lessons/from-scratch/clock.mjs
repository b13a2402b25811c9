/**
 * Lets the shop's skip_time move `Date.now()` forward, so that no check waits for a minute. The
 * checker loads this before the program, which may keep a reference to `Date.now`.
 */
const startedAt = Date.now();
/** For the breaker's checks, only skip_time moves the clock. A slow machine then changes nothing. */
const baseNow = process.env.STAGES_CLOCK === "stopped" ? () => startedAt : Date.now;
let skippedMs = 0;

Date.now = () => baseNow() + skippedMs;

export function skipTime(seconds) {
  skippedMs += seconds * 1000;
}
