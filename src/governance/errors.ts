/** Ways to deal with an exception, for the parts and for all that is built on them. */

/** Returns `undefined` if `work` throws. Use it only where the cause makes no difference. */
export function unlessThrown<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** An error that a program can tell from others by its `code`. */
export function codedError(
  code: `session_${"busy" | "closed"}` | "wrong_principal",
  text: string,
): Error {
  return Object.assign(new Error(text), { code });
}

/** Throws if a user's function, which a guard must ask at once, has returned a promise. */
export function notAsync<T>(what: string, value: T): T {
  if (!(value instanceof Promise)) return value;
  // Nobody awaits it, so its rejection would end the process.
  value.catch(() => {});
  throw new Error(`${what} must not be async`);
}
