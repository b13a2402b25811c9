/**
 * Shortens texts and lists for a message. Half a secret looks like none, so text is masked before it is cut. Where that cannot be, as in a
 * stream that is too long to keep, these drop the word that the cut has split.
 */

/** No secret is longer. A longer word is data, and loses only this much. */
const LONGEST_SECRET = 4096;
const BETWEEN_WORDS = /[\s"\u3000-\u303f\uff0c]/;

export function toWholeWord(start: string): string {
  const least = Math.max(start.length - LONGEST_SECRET, 0);
  let end = start.length;
  while (end > least && !BETWEEN_WORDS.test(start.charAt(end - 1))) end--;
  return start.slice(0, end).toWellFormed();
}

export function fromWholeWord(end: string): string {
  const at = end.slice(0, LONGEST_SECRET).search(BETWEEN_WORDS);
  return end.slice(at < 0 ? LONGEST_SECRET : at).toWellFormed();
}

/** More names than this do not fit a line. */
const NAMED = 8;

export function someOf(names: readonly string[], count = names.length): string {
  const shown = names.slice(0, NAMED);
  return shown.join(", ") + (count > shown.length ? ` and ${count - shown.length} more` : "");
}
