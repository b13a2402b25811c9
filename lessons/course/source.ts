/** Finds declarations in a source file. The code is formatted, so indentation says where one ends. */

import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { diff } from "../../src/adapters/tools/diff.ts";
import { ROOT } from "../kit/folders.ts";
import { readLf } from "./files.ts";
import type { Lesson } from "./lessons.ts";

export const UNWRITTEN = "is not written yet";

/** A declaration with its comment. */
export function excerpt(file: string, name: string): string {
  const lines = readLf(file).split("\n");
  const { start, end, indent } = locate(lines, name, file);
  let first = start;
  while (/^\s*(\/\*\*|\*|\/\/)/.test(lines[first - 1] ?? "")) first--;
  return lines
    .slice(first, end + 1)
    .map((line) => line.slice(indent.length))
    .join("\n");
}

/** The real file without the bodies that are to be written, as it must read in `folder`. */
export function starter({ file, write }: Lesson, folder: string): string {
  const lines = readLf(file).split("\n");
  for (const name of write) {
    const { start, end, indent } = locate(lines, name, file);
    const opening = lines.findIndex(
      (line, index) => index >= start && isAt(indent, line) && line.endsWith("{"),
    );
    if (opening < 0 || opening >= end)
      throw new Error(`${name} in ${file} has no body to take out.`);
    lines.splice(
      opening + 1,
      end - opening - 1,
      `${indent}  throw new Error("${name} ${UNWRITTEN}");`,
    );
  }
  return movedTo(folder, file, lines.join("\n"));
}

export function solution({ file, add }: Lesson, folder: string): string {
  const text = add
    ? readLf(file).replace(add.before, () => `${add.code}\n\n${add.before}`)
    : readLf(file);
  return movedTo(folder, file, text);
}

/** What to leave out of a lesson's program: its heading and imports, or all but its list of parts. */
const HIDDEN = {
  change: /^\/\*\*.*?\*\/\n|^import .*?;\n/gms,
  parts: /^.*?(?=const parts = )|(?<=\n\];).*/gs,
};

/** How a lesson's harness differs from the one before. */
export function change(
  before: Pick<Lesson, "main">,
  after: Lesson,
  kind: keyof typeof HIDDEN = "change",
): string {
  const wiring = ({ main }: Pick<Lesson, "main">): string =>
    readLf(main).replace(HIDDEN[kind], "").trim();
  return diff("main.ts", wiring(before), wiring(after))
    .replace(/^@@.*/gm, "@@")
    .replace(/^@@\n/, "")
    .replace(/^ $/gm, "");
}

function movedTo(folder: string, file: string, text: string): string {
  return text.replace(
    /(from "|declare module ")(\.[^"]*)/g,
    (_, from, path) => from + specifier(folder, join(ROOT, dirname(file), path)),
  );
}

/** An import has forward slashes on every system. No relative path leads to another Windows drive. */
function specifier(folder: string, file: string): string {
  const path = relative(folder, file);
  return isAbsolute(path) ? pathToFileURL(file).href : path.replaceAll(sep, "/");
}

function locate(
  lines: readonly string[],
  name: string,
  file: string,
): { start: number; end: number; indent: string } {
  const keyword = "(export )?(async )?(function\\*?|const|class|interface|type)";
  const topLevel = new RegExp(`^${keyword} ${name}\\b`);
  const declaration = new RegExp(`^\\s*${keyword} ${name}\\b`);
  const method = new RegExp(`^  (async |readonly |get )?${name}(\\(|<|: .* = )`);
  const start = [topLevel, declaration, method]
    .map((pattern) => lines.findIndex((line) => pattern.test(line)))
    .find((index) => index >= 0);
  if (start === undefined) throw new Error(`${file} declares no ${name}.`);
  const indent = /^ */.exec(lines[start] ?? "")?.[0] ?? "";
  // A declaration without a closing brace, such as a union, ends where the next one follows.
  const isLast = (line: string, index: number): boolean => {
    const next = lines[index + 1] || lines[index + 2] || `${indent}end`;
    const isFollowed = line.endsWith(";") && isAt(indent, next) && !/^\s*[\]})]/.test(next);
    return index >= start && (isAt(indent, line) ? /(;|\},?)$/.test(line) : isFollowed);
  };
  return { start, end: lines.findIndex(isLast), indent };
}

function isAt(indent: string, line: string): boolean {
  return line.startsWith(indent) && /\S/.test(line.charAt(indent.length));
}
