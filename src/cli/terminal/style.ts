/** How text looks on a terminal, and what may never reach one. */

/** Control characters, and those that reorder text: both can fake what the screen shows. */
const UNSAFE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Shows such a character by its code. Hiding it would hide part of what a person approves. */
export function printable(text: string): string {
  const escaped = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replaceAll("\r\n", "\n").replace(UNSAFE, escaped);
}

const COLOURS = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };
export type Colour = keyof typeof COLOURS;

export function paint(
  text: string,
  colour: Colour | undefined,
  stream: { isTTY?: boolean },
): string {
  const isPlain = !stream.isTTY || process.env.NO_COLOR || process.env.TERM === "dumb";
  return isPlain || !colour ? text : `\x1b[${COLOURS[colour]}m${text}\x1b[0m`;
}

/** Lines up the columns of rows. */
export function table(rows: readonly (readonly string[])[]): string {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) {
      widths[column] = Math.max(widths[column] ?? 0, cell.length);
    }
  }
  const pad = (cell: string, column: number): string => cell.padEnd(widths[column] ?? 0);
  return rows.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

/** On one line, and at most `most` characters of it. */
export function oneLine(text: string, most = 100): string {
  const line = text
    .slice(0, most * 4)
    .replace(/\s+/g, " ")
    .trim();
  return line.length > most ? `${line.slice(0, most - 1).toWellFormed()}…` : line;
}

export function indent(text: string, by = "  "): string {
  return by + text.replaceAll("\n", `\n${by}`);
}
