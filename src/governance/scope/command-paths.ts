/**
 * The paths that a command line touches, as far as its text shows: what it redirects, and every
 * word, since any may be a file's name. `cd` moves what they are relative to.
 */
import type { CommandLine, Invocation } from "./command-line.ts";
import { expandBraces, hasWildcard, matchSegment } from "./glob.ts";
import type { Target } from "./paths.ts";
import type { Places } from "./places.ts";
import type { Word } from "./shell-words.ts";
import { programOf } from "./wrappers.ts";

export interface CommandPaths {
  readonly targets: readonly Target[];
  /** The most serious thing that it does to a path that cannot be known. */
  readonly unknown?: "redirects" | "names";
}

/** Each path costs a look at the disk. A line that has more than this counts as unknown. */
export const MAX_TARGETS = 10_000;
/** No file system takes a longer path, so a longer word is only text. */
const LONGEST_PATH = 4096;
/** Each `cd` that may or may not succeed doubles the folders that the shell might be in. */
const MOST_FOLDERS = 16;

const NOT_FILES = /^\/dev\/(null|stdin|stdout|stderr|fd\/[012])$/;
/** An argument that we cannot see does no harm here: these open no file. */
const OPENS_NOTHING = /^(echo|printf|true|false|:|sleep|exit|seq|test|\[)$/;
const ALTERS_ALL = /^(rm|rmdir|unlink|mv|tee|touch|mkdir|chmod|chown|truncate|shred)$/;
const ALTERS_LAST = /^(cp|ln|install|rsync)$/;

export function pathsOf(line: CommandLine, places: Places): CommandPaths {
  const targets: Target[] = [];
  const unknowns = new Set<CommandPaths["unknown"]>();
  // Where the shell is if every `cd` of this `&&` chain worked, and everywhere that it might be.
  let surely = [places.resolve(places.workspace)];
  let possibly = surely;
  let isLost = false;

  for (const command of line.all) {
    if (!command.nested && command.after !== "&&" && command.after !== "|") surely = possibly;
    const folders = command.nested ? possibly : surely;
    const opensFiles = command.words.length > 0 && !OPENS_NOTHING.test(programOf(command.words));
    for (const [word, use] of usesOf(command)) {
      const isRedirect = use === "read" || use === "write";
      const isUnknown = word.kind === "unknown" || (isLost && !/^[/~]/.test(word.text));
      if (isUnknown && (isRedirect || opensFiles)) unknowns.add(isRedirect ? "redirects" : "names");
      for (const from of folders) {
        for (const path of spellings(word, isRedirect, from, places)) {
          targets.push({ path, from, use: isUnknown ? "named" : use });
        }
      }
      if (targets.length > MAX_TARGETS) return { targets, unknown: "redirects" };
    }

    if (!/^(cd|pushd)$/.test(programOf(command.words))) continue;
    const to = command.words.slice(1).find((word) => !/^-./.test(word.text)) ?? HOME;
    isLost ||= to.kind !== "plain" || to.text === "-" || possibly.length >= MOST_FOLDERS;
    if (isLost) continue;
    const moved = folders.map((from) => places.resolve(to.text, from));
    possibly = [...new Set([...possibly, ...moved])];
    if (command.nested) surely = possibly;
    else surely = command.after === "&&" || command.after === ";" ? moved : possibly;
  }
  return { targets, unknown: unknowns.has("redirects") ? "redirects" : [...unknowns][0] };
}

const HOME: Word = { text: "~", kind: "plain" };

function usesOf({ assignments, words, redirects }: Invocation): [Word, Target["use"]][] {
  const program = programOf(words);
  const inPlace = program === "sed" && words.some(({ text }) => /^(-\w*i|--in-place)/.test(text));
  const isAltered = (index: number): boolean =>
    inPlace ||
    ALTERS_ALL.test(program) ||
    (ALTERS_LAST.test(program) && index === words.length - 1);
  const uses: [Word, Target["use"]][] = [];
  for (const word of assignments) uses.push([word, "named"]);
  for (const [index, word] of words.entries()) {
    // A bare program is looked up on the PATH, so it names no file here.
    if (index > 0) uses.push([word, isAltered(index) ? "altered" : "named"]);
    else if (word.text.includes("/")) uses.push([word, "named"]);
  }
  for (const { target, use } of redirects) uses.push([target, use]);
  return uses.filter(([word]) => !NOT_FILES.test(word.text));
}

/** The paths that a word may stand for: itself, what follows `--file=` or `@`, what a glob finds. */
function spellings(word: Word, isWhole: boolean, from: string, places: Places): string[] {
  if (word.text.length > LONGEST_PATH) return [];
  const texts = word.kind === "plain" ? [word.text] : expandBraces(word.text);
  const isAddress = /^(?!file:)\w+:\/\//.test(word.text);
  const parts = isWhole ? texts : isAddress ? [] : texts.flatMap(partsOf);
  const found = word.kind === "plain" ? [] : parts.flatMap((part) => expand(part, from, places));
  return [...new Set([...parts, ...found])].filter((path) => path !== "");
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
