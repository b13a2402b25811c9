/**
 * Lets the shop's skip_time move `Date.now()` forward, so that no check waits for a minute. The
 * checker loads this before the program, which may keep a reference to `Date.now`.
 */
const realNow = Date.now;
let skippedMs = 0;

Date.now = () => realNow() + skippedMs;

export function skipTime(seconds) {
  skippedMs += seconds * 1000;
}
