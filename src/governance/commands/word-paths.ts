/** Which words of a command may be paths, what the program does to them, and what they stand for. */

import {
  expandBraces,
  hasWildcard,
  isInside,
  isOnlyText,
  LONGEST_PATH,
  MAX_TARGETS,
  matchSegment,
  type Places,
  type Target,
} from "../paths/index.ts";
import { changedBy } from "./changers.ts";
import type { Invocation } from "./command-line.ts";
import type { Word } from "./shell-words.ts";

const NOT_FILES = /^\/dev\/(null|zero|u?random|stdin|stdout|stderr|fd\/[012])$/;

/** The first operand of these is a pattern or a script, as in `jq .env package.json`. */
const TAKES_PATTERN = /^([ef]?grep|rg|ag|jq|yq|sed|g?awk|git grep) /;
/** With one of these options the pattern is elsewhere, and every operand is a file. */
const PATTERN_ELSEWHERE = /^-[a-zA-Z]*(f|e.)|^--(.*file|.*from|reg.*=)/;
/** The value of these options is a name to look for or a message. */
const TAKES_TEXT = /^(find -i?(name|path)|git (-a?m|--message|--grep|-[SG])|(grep|rg) -e)$/;

/** A `text` word is probably no file, but the program might open it. */
export type Use = Target["use"] | "text";

export function usesOf({ assignments, words, redirects, program }: Invocation): [Word, Use][] {
  const isExclusion = (index: number): boolean =>
    /^--exclude(-dir)?=/.test(words[index]?.text ?? "") ||
    /^--exclude(-dir)?$/.test(words[index - 1]?.text ?? "");
  const args = words.filter((_, index) => index > 0 && !isExclusion(index));
  const changes = changedBy(program, args);
  const changed = new Set(changes);
  const destination = changes.findLast(({ copiedInto }) => !copiedInto);
  const pattern = patternOf(program, args);
  const uses: [Word, Use][] = [];

  // A bare program is looked up on the PATH, so it names no file here.
  const path = words.slice(0, 1).filter(({ text }) => text.includes("/"));
  for (const word of [...assignments, ...path]) uses.push([word, "named"]);
  for (const [index, word] of args.entries()) {
    if (changed.has(word) || (word === pattern && hasSimpleOptions(program, args))) continue;
    const isText = word === pattern || TAKES_TEXT.test(`${program} ${args[index - 1]?.text}`);
    uses.push([word, isText && word.kind === "plain" ? "text" : "named"]);
  }
  for (const word of changed) {
    const isRemoved = program === "rm" || (program === "mv" && word !== destination);
    uses.push([word, isRemoved ? "removed" : "altered"]);
  }
  for (const { target, use } of redirects) uses.push([target, use]);
  return uses.filter(([word]) => !NOT_FILES.test(word.text));
}

function patternOf(program: string, args: readonly Word[]): Word | undefined {
  const texts = args.map(({ text }) => text);
  if (!TAKES_PATTERN.test(`${program} ${texts[0]} `)) return undefined;
  if (texts.some((text) => PATTERN_ELSEWHERE.test(text))) return undefined;
  const isValue = (index: number): boolean =>
    /^-[ABCm]$/.test(texts[index - 1] ?? "") && /^\d+$/.test(texts[index] ?? "");
  const operands = args.filter(({ text }, index) => !text.startsWith("-") && !isValue(index));
  const first = operands[program === "git" ? 1 : 0];
  return first?.kind === "plain" ? first : undefined;
}

/** Whether no option can move the pattern, so that the first operand is certainly no file. */
function hasSimpleOptions(program: string, args: readonly Word[]): boolean {
  const isSimple = ({ text, kind }: Word): boolean => kind === "plain" && !/^-(-|\w*e)/.test(text);
  return /^(grep|rg|jq)$/.test(program) && args.every(isSimple);
}

/** What a word may stand for: itself, what follows `--file=` or `@`, and what a glob finds. */
export function spellings(word: Word, use: Use, from: string, places: Places): string[] {
  if (word.copiedInto && !isCopyToJudge(word.text, word.copiedInto, from, places)) return [];
  const isName = use === "named" || use === "text";
  const hasBraces = word.kind === "glob" && word.text.includes("{");
  if (word.text.length > LONGEST_PATH && !hasBraces) return [];
  if (isName && isOnlyText(word.text, from, places)) return [];
  const texts = word.kind === "glob" ? expandBraces(word.text) : [word.text];
  const parts = isName ? texts.flatMap(partsOf) : texts;
  const found = word.kind === "plain" ? [] : parts.flatMap((part) => expand(part, from, places));
  return [...new Set([...parts, ...found])].filter((path) => path !== "");
}

/** An empty folder passes for a file here, unless a slash follows its name. */
function isCopyToJudge(path: string, into: string, from: string, places: Places): boolean {
  const folder = places.resolve(into, from);
  const names = places.list(folder);
  // A new copy elsewhere, as in `cp -r .git /tmp`, changes nothing. The destination gets its question.
  if (!isInside(places, folder, places.workspace))
    return names.includes(path.split("/").at(-1) ?? "");
  return into.endsWith("/") || names.length > 0;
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
