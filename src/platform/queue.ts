/** Keeps asynchronous jobs from all starting at once. */

import { setImmediate } from "node:timers/promises";

/** Returns a function that starts a job once all the jobs before it have ended, well or badly. */
export function oneAtATime(): <T>(job: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (job) => {
    const result = last.then(job);
    last = result.catch(() => {});
    return result;
  };
}

/** Returns a function to wait on. It lets `size` callers go in each pass of the event loop. */
export function inBatches(size: number): () => Promise<void> {
  let batch = Promise.resolve();
  let count = 0;
  return () => {
    if (count > 0 && count % size === 0) batch = batch.then(() => setImmediate());
    count++;
    return batch;
  };
}
