/** How text looks on a terminal, and what may never reach one. */
import { styleText } from "node:util";
import { revealed } from "../../kernel/text.ts";

/** Control characters, and those that hide or reorder text: all can fake what the screen shows. */
const UNSAFE = /(?![\n\t])[\p{Cc}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/u;
/** Emoji and many scripts need joiners and variation selectors. ASCII needs none but in a keycap. */
const JOINER = /(?<![\0-~])(?:\u200c|\u200d|\p{Variation_Selector})|\ufe0f\u20e3/u;
const FLAG = /\u{1f3f4}[\u{e0061}-\u{e007a}]{4,6}\u{e007f}/u;
const SUSPECT = new RegExp(`(${JOINER.source}|${FLAG.source})|${UNSAFE.source}`, "gu");

/** Shows such a character by its code. A question is stricter still: it gets `revealed`. */
export function printable(text: string, show = revealed): string {
  return text.replaceAll("\r\n", "\n").replace(SUSPECT, (found, needed) => needed ?? show(found));
}

/** JSON has no `\u{…}`, so a character is escaped one UTF-16 unit at a time. */
export function printableJson(value: object): string {
  return printable(JSON.stringify(value), (found) => found.split("").map(revealed).join(""));
}

export type Colour = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";

export function paint(
  text: string,
  colour: Colour | undefined,
  stream: { isTTY?: boolean },
): string {
  const isPlain = !stream.isTTY || process.env.NO_COLOR || process.env.TERM === "dumb";
  return isPlain || !colour ? text : styleText(colour, text, { validateStream: false });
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
  const start = text.slice(0, most * 4);
  const line = start.replace(/\s+/g, " ").trim();
  const isCut = line.length > most || text.trimEnd().length > start.length;
  return isCut ? `${line.slice(0, most - 1).toWellFormed()}…` : line;
}

export function indent(text: string, by = "  "): string {
  return by + text.replaceAll("\n", `\n${by}`);
}

/** The colour of one line of `text`, if that is a diff. */
export function diffColour(line: string, text: string): Colour | undefined {
  if (!text.startsWith("@@")) return undefined;
  return ({ "+": "green", "-": "red", "@": "dim" } as const)[line.charAt(0)];
}

/** Chinese, Japanese, Korean and emoji take two columns. */
const WIDE = /[\u2e80-\ud7a3\uff01-\uff60\p{Emoji_Presentation}]/gu;

/** After a space, or between two Chinese or Japanese characters, but not before punctuation. */
const BREAK = /(?<= )(?! )|(?<=[\u3001-\u9fff\uff01-\uff60])(?=[\u3041-\u9fff])/;

/** Breaks lines between words. A line that is indented by four spaces is code, and stays whole. */
export function wrap(text: string, columns: number): string {
  const widthOf = (part: string): number => part.replace(WIDE, "  ").length;
  return text.replace(/^(?! {4}|\t)( *)(.+)/gm, (_, margin: string, line: string) => {
    const rows: string[] = [];
    for (const word of line.split(BREAK)) {
      const fits = rows.length > 0 && widthOf(rows.at(-1) + word.trimEnd()) < columns;
      rows.push((fits ? rows.pop() : margin) + word);
    }
    return rows.join("\n");
  });
}
