/** Keeps asynchronous jobs that share something from overlapping. */

/** Returns a function that starts a job once all the jobs before it have ended, well or badly. */
export function oneAtATime(): <T>(job: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (job) => {
    const result = last.then(job);
    last = result.catch(() => {});
    return result;
  };
}
