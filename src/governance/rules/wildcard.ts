/**
 * One matcher for `*` among letters and `**` among folders. It backs up only to the latest star,
 * so unlike a regular expression it cannot be made to take exponential time.
 */

export function matchSequence<P, I>(
  pattern: ArrayLike<P>,
  items: ArrayLike<I>,
  star: P,
  matches: (part: P, item: I) => boolean,
): boolean {
  let part = 0;
  let item = 0;
  let retry: { part: number; item: number } | undefined;
  while (item < items.length) {
    if (pattern[part] === star) {
      retry = { part: ++part, item };
    } else if (part < pattern.length && matches(pattern[part] as P, items[item] as I)) {
      part++;
      item++;
    } else if (retry) {
      // Let the star swallow one more, and try the rest again.
      [part, item] = [retry.part, ++retry.item];
    } else {
      return false;
    }
  }
  while (pattern[part] === star) part++;
  return part === pattern.length;
}

/** `mcp__github__*` matches `mcp__github__search`. */
export function matchName(pattern: string, name: string): boolean {
  return pattern === name || matchSequence(pattern, name, "*", (a, b) => a === b);
}
