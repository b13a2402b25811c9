/**
 * Makes a text fit to show: no longer than its reader can take, and with nothing hidden in it.
 * Lesson 12.
 */

/** Keeps the start and the end: a log says at the top what it is, and at the bottom how it went. */
export function cut(text: string, most: number): string {
  if (text.length <= most) return text;
  const note = (omitted: number): string => `\n[… ${omitted} characters cut …]\n`;
  const half = Math.max(0, Math.floor((most - note(text.length).length) / 2));
  const start = text.slice(0, half).replace(/[\ud800-\udbff]$/, "");
  const end = text.slice(text.length - half).replace(/^[\udc00-\udfff]/, "");
  return start + note(text.length - start.length - end.length) + end;
}

/** What has no glyph, reorders text, or passes for a plain space. */
const INVISIBLE = /(?![\n\t ])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;

/** A person cannot judge what the screen does not show, so this spells such characters out. */
export function revealed(text: string): string {
  return text.replace(INVISIBLE, (character) => {
    const code = (character.codePointAt(0) ?? 0).toString(16).padStart(4, "0");
    return code.length > 4 ? `\\u{${code}}` : `\\u${code}`;
  });
}
