/**
 * The everyday programs that change their operands, so that `rm a` is judged like a write to `a`.
 * Any program can change a file, so this table catches mistakes. Only the sandbox stops an attack.
 */
import { segmentsOf } from "../paths/index.ts";
import type { Word } from "./shell-words.ts";

type Changed = (operands: readonly Word[], options: string) => readonly Word[];
const all: Changed = (operands) => operands;
const last: Changed = (operands) => operands.slice(1).slice(-1);
/** The first operand is a mode or an owner, unless an option such as `-w` gave it. */
const afterMode: Changed = (operands, options) =>
  / -[rwx]| --reference/.test(options) ? operands : operands.slice(1);
/** The first operand is the script, unless an option gave it. */
const inPlace: Changed = (operands, options) =>
  / -\w*i| --in-place/.test(options) ? operands.slice(HAS_SCRIPT.test(options) ? 0 : 1) : [];
const HAS_SCRIPT = / -\w*[ef]\b| -[ef]| --(expression|file)/;

const CHANGES = new Map<string, Changed>([
  ...each("rm rmdir unlink shred mv tee touch mkdir truncate", all),
  ...each("chmod chown chgrp", afterMode),
  ...each("sed perl", inPlace),
  ...each("cp ln install rsync", last),
]);
/** A program and an option whose value is no operand. */
const TAKES_VALUE = [
  /^((sed|perl) -\w*e|sed (-\w*f|--expression|--file))$/,
  /^(truncate|shred) -[nrs]$/,
  /^(install (-[^-Smog]*[mog]|--mode|--owner|--group)|(cp|mv|ln|install) (-S|--suffix))$/,
  /^rsync (-\w*[ef]|--(include|filter|rsh|chmod|chown|bwlimit|timeout|[\w-]+-(from|dir|file|size)))$/,
];
/** These put their operands into a folder, if the destination is one. */
const COPIES = /^(cp|mv|ln|install)$/;
/** The file that `dd` writes, and the folder that `cp` and `mv` write into. */
const DESTINATION = /^(of=|--target-directory=|-t(?=.))/;

/** The words that name what this program changes. */
export function changedBy(program: string, words: readonly Word[]): readonly Word[] {
  const texts = words.map(({ text }) => text);
  if (program === "find") return texts.includes("-delete") ? startingPoints(words) : [];
  const end = texts.includes("--") ? texts.indexOf("--") : texts.length;
  const isValue = (index: number): boolean =>
    TAKES_VALUE.some((pattern) => pattern.test(`${program} ${texts[index - 1]}`));
  const isOperand = ({ text, splits }: Word, index: number): boolean =>
    index > end || splits || !(text.startsWith("-") || isValue(index));
  const options = texts.map((text) => (text.startsWith("-") ? ` ${text}` : "")).join("");
  const operands = words.filter(isOperand);
  const changed = CHANGES.get(program)?.(operands, options) ?? [];
  if (program === "dd") return attached(words);
  if (!COPIES.test(program)) return changed;

  const given = givenFolder(words);
  const [folder] = [...given, ...last(operands, options)];
  const sources = operands.filter((word) => word !== folder);
  const own = program === "mv" || given.length === 0 ? changed : [];
  // With these options, the sources do not simply land in the folder.
  const isPlain = !/^install .*-[^-Smog ]*d|--parents|--directory/.test(program + options);
  return [...own, ...given, ...(isPlain ? copiesOf(sources, folder) : [])];
}

/** `cp -t FOLDER a b` has its destination first. */
function givenFolder(words: readonly Word[]): readonly Word[] {
  const flag = words.findIndex(({ text }) => /^(-[^-Smog]*t|--target-directory)$/.test(text));
  return flag >= 0 ? words.slice(flag + 1, flag + 2) : attached(words);
}

/** The destinations that are part of an option's word. */
function attached(words: readonly Word[]): Word[] {
  return words
    .filter(({ text }) => DESTINATION.test(text))
    .map((word) => ({ ...word, text: word.text.replace(DESTINATION, "") }));
}

/** `cp src/a .` writes `./a`. */
function copiesOf(sources: readonly Word[], folder: Word | undefined): Word[] {
  return sources.flatMap(({ text, kind }): Word[] => {
    const name = segmentsOf(text).at(-1);
    const hasName = kind === "plain" && name && !/(^|\/)\.\.?$/.test(text);
    if (!hasName || folder?.kind !== "plain") return [];
    return [{ text: `${folder.text.replace(/\/$/, "")}/${name}`, kind, copiedInto: folder.text }];
  });
}

/** The folders that `find` searches: those before its first test, or else the current one. */
function startingPoints(words: readonly Word[]): readonly Word[] {
  const firstTest = words.findIndex(({ text }) => /^(-[a-z]{2}|[(!])/.test(text));
  const folders = words.slice(0, firstTest).filter(({ text }) => !text.startsWith("-"));
  return folders.length > 0 ? folders : [{ text: ".", kind: "plain" }];
}

function each(programs: string, changed: Changed): [string, Changed][] {
  return programs.split(" ").map((program) => [program, changed]);
}
