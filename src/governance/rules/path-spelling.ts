/**
 * People type path rules as other programs want them: with backslashes, or several in one text. A
 * rule that forbids is also read that way where the meaning is certain. Otherwise it is reported.
 */

/** A backslash that escapes none of the marks that a name is likely to hold. */
const SEPARATOR = /\\(?![[\]{}?!#,; ])/;
const WINDOWS_ONLY = /^!?([a-z]:[\\/]|%\w+%|\\\\)/i;
/** Unlike a word of a name such as `Smith, John`, this is a pattern by itself. */
const WHOLE_PATTERN = /^[.~]|[*/\\]|\.\w+$/;

/** Every way to read a `deny` or `readOnly` rule. An exception has one, since more would forbid less. */
export function readingsOf(rule: string): string[] {
  const items = itemsOf(rule);
  const isCertain = items.every((item) => WHOLE_PATTERN.test(item) && !item.startsWith("!"));
  if (rule.startsWith("!")) return [rule];
  const slashed = (isCertain ? items : [rule]).map((item) =>
    SEPARATOR.test(item) ? item.replace(/\\+/g, "/") : item,
  );
  return [...new Set([rule, ...slashed])];
}

/** What is wrong with a rule of this list, if it may not do what its author meant. */
export function pathMisspelling(kind: string, rule: string): string | undefined {
  const items = itemsOf(rule);
  if (items.length > 1) {
    const each = items.map((item) => JSON.stringify(item)).join(", ");
    return `looks like several paths in one text. Write each by itself: ${each}. If it is one name, put a backslash before the mark that divides it.`;
  }
  if (WINDOWS_ONLY.test(rule)) {
    return 'starts as a Windows path does, and never matches. Start it with "/", "~/" or a folder of the workspace.';
  }
  const holds = /^(deny|readOnly)$/.test(kind) && !rule.startsWith("!");
  return SEPARATOR.test(rule) && !holds
    ? 'has a backslash, which does not divide folders. Write "/".'
    : undefined;
}

/** Divides at commas and semicolons, or at spaces between patterns. `{a,b}` and `[,;]` stay whole. */
function itemsOf(rule: string): string[] {
  const items = rule.split(/(?<!\\)[,;](?![^{]*\}|[^[]*\])/).map((item) => item.trim());
  const words = rule.trim().split(/(?<!\\) +/);
  const isSpaced = words.every((word) => /^(\*\.|\*\*\/|\.\w|[.~]\/)|\/\**$/.test(word));
  return (items.length === 1 && isSpaced ? words : items).filter((item) => item !== "");
}
