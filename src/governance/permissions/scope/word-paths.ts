/** Which words of a command may be paths, what the program does to them, and what they stand for. */

import { expandBraces, hasWildcard, matchSegment } from "./glob.ts";
import type { Target } from "./paths.ts";
import type { Places } from "./places.ts";
import type { Command } from "./shell.ts";
import type { Word } from "./shell-words.ts";
import { programOf } from "./wrappers.ts";

/** Each path costs a look at the disk. A line that has more than this counts as unknown. */
export const MAX_TARGETS = 10_000;
/** No file system takes a longer path, so a longer word is only text. */
const LONGEST_PATH = 4096;

const NOT_FILES = /^\/dev\/(null|zero|u?random|stdin|stdout|stderr|fd\/[012])$/;

type Changed = (operands: readonly Word[], options: string) => readonly Word[];
const all: Changed = (operands) => operands;
const afterFirst: Changed = (operands) => operands.slice(1);
const last: Changed = (operands) => operands.slice(1).slice(-1);
const inPlace: Changed = (operands, options) =>
  / -\w*i| --in-place/.test(options) ? operands.slice(1) : [];

/** The everyday programs that change their operands. Any program can, so this is a help and no wall. */
const CHANGES = new Map<string, Changed>(
  Object.entries({
    rm: all,
    rmdir: all,
    unlink: all,
    shred: all,
    mv: all,
    tee: all,
    touch: all,
    mkdir: all,
    chmod: afterFirst,
    chown: afterFirst,
    truncate: afterFirst,
    sed: inPlace,
    perl: inPlace,
    cp: last,
    ln: last,
    install: last,
    rsync: last,
  }),
);

type Use = [Word, Target["use"]];

export function usesOf({ assignments, words, redirects }: Command): Use[] {
  const program = programOf(words);
  const isExclusion = (index: number): boolean =>
    /^--exclude(-dir)?=/.test(words[index]?.text ?? "") ||
    /^--exclude(-dir)?$/.test(words[index - 1]?.text ?? "");
  // A bare program is looked up on the PATH, so it names no file here.
  const named = words.filter((word, index) =>
    index === 0 ? word.text.includes("/") : !isExclusion(index),
  );
  const changed = new Set(changedBy(program, words, named));
  const destination = named.findLast(({ text }) => !text.startsWith("-"));
  const useOf = (word: Word): Target["use"] => {
    if (!changed.has(word)) return "named";
    const isRemoved = program === "rm" || (program === "mv" && word !== destination);
    return isRemoved ? "removed" : "altered";
  };
  const uses = [...assignments, ...named].map((word): Use => [word, useOf(word)]);
  const output = program === "dd" && words.find(({ text }) => text.startsWith("of="));
  if (output) uses.push([{ ...output, text: output.text.slice(3) }, "altered"]);
  for (const { target, use } of redirects) uses.push([target, use]);
  return uses.filter(([word]) => !NOT_FILES.test(word.text));
}

function changedBy(
  program: string,
  words: readonly Word[],
  named: readonly Word[],
): readonly Word[] {
  // `cp -t FOLDER a b` has its destination first.
  const flag = words.findIndex(({ text }) => text === "-t");
  if (flag > 0 && /^(cp|ln|install)$/.test(program)) return words.slice(flag + 1, flag + 2);
  const operands = named.filter((word) => word !== words[0] && !word.text.startsWith("-"));
  const options = words.map(({ text }) => (text.startsWith("-") ? ` ${text}` : "")).join("");
  return CHANGES.get(program)?.(operands, options) ?? [];
}

/** What a word may stand for: itself, what follows `--file=` or `@`, and what a glob finds. */
export function spellings(word: Word, use: Target["use"], from: string, places: Places): string[] {
  if (word.text.length > LONGEST_PATH) return [];
  if (use === "named" && isOnlyText(word.text, from, places)) return [];
  const texts = word.kind === "glob" ? expandBraces(word.text) : [word.text];
  const parts = use === "named" ? texts.flatMap(partsOf) : texts;
  const found = word.kind === "plain" ? [] : parts.flatMap((part) => expand(part, from, places));
  return [...new Set([...parts, ...found])].filter((path) => path !== "");
}

/** A URL is no path. Nor is the last word of `npm run build`, unless there is such a folder. */
function isOnlyText(text: string, from: string, places: Places): boolean {
  if (/^(?!file:)\w+:\/\//.test(text)) return true;
  const isThere = (name: string): boolean => name.toLowerCase() === text.toLowerCase();
  return /^[\w-]+$/.test(text) && !places.list(from).some(isThere);
}

function partsOf(text: string): string[] {
  return [
    text,
    text.replace(/^-\w(?=[./~])/, ""),
    ...(/\s/.test(text) ? [] : text.split(/[=@:,]/)),
  ];
}

function expand(glob: string, from: string, places: Places): string[] {
  if (!hasWildcard(glob)) return [];
  let paths = [""];
  for (const [index, segment] of glob.split("/").entries()) {
    const matches = (name: string): boolean =>
      (segment.startsWith(".") || !name.startsWith(".")) &&
      (segment.includes("[:") || matchSegment(segment, name));
    const folders = paths.map((path) => (index === 0 ? "" : `${path}/`));
    paths = folders.flatMap((folder) => {
      if (!hasWildcard(segment)) return [folder + segment];
      const names = places.list(places.resolve(folder || ".", from));
      return names.filter(matches).map((name) => folder + name);
    });
    if (paths.length > MAX_TARGETS) break;
  }
  return paths.slice(0, MAX_TARGETS + 1);
}
