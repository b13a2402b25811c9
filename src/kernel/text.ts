/** Shortens a text that is too long for a model or a person, and says that it did. */

/** Keeps the start and the end: a log says at the top what it is, and at the bottom how it went. */
export function cut(text: string, most: number): string {
  if (text.length <= most) return text;
  const note = (omitted: number): string => `\n[… ${omitted} characters cut …]\n`;
  const half = Math.max(0, Math.floor((most - note(text.length).length) / 2));
  const start = text.slice(0, half).replace(/[\ud800-\udbff]$/, "");
  const end = text.slice(text.length - half).replace(/^[\udc00-\udfff]/, "");
  return start + note(text.length - start.length - end.length) + end;
}
