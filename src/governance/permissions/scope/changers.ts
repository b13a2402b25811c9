/**
 * The everyday programs that change their operands, so that `rm a` is judged like a write to `a`.
 * Any program can change a file, so this table catches mistakes. Only the sandbox stops an attack.
 */
import type { Word } from "./shell-words.ts";

type Changed = (operands: readonly Word[], options: string) => readonly Word[];
const all: Changed = (operands) => operands;
const last: Changed = (operands) => operands.slice(1).slice(-1);
/** The first operand is a mode or an owner, unless an option such as `-w` gave it. */
const afterMode: Changed = (operands, options) =>
  / -[rwx]| --reference/.test(options) ? operands : operands.slice(1);
/** The first operand is the script, unless `-e` gave it. */
const inPlace: Changed = (operands, options) =>
  / -\w*i| --in-place/.test(options) ? operands.slice(/ -\w*e\b/.test(options) ? 0 : 1) : [];

const CHANGES = new Map<string, Changed>([
  ...each("rm rmdir unlink shred mv tee touch mkdir truncate", all),
  ...each("chmod chown chgrp", afterMode),
  ...each("sed perl", inPlace),
  ...each("cp ln install rsync", last),
]);
/** A program and an option whose value is no operand. */
const TAKES_VALUE = /^((sed|perl) -\w*e|(truncate|shred) -[nrs])$/;
/** The file that `dd` writes, and the folder that `cp` and `mv` write into. */
const DESTINATION = /^(of=|--target-directory=|-t(?=[./~]))/;

/** The words that name what this program changes. */
export function changedBy(program: string, words: readonly Word[]): readonly Word[] {
  const texts = words.map(({ text }) => text);
  if (program === "find") return texts.includes("-delete") ? startingPoints(words) : [];
  // `cp -t FOLDER a b` has its destination first.
  const flag = texts.indexOf("-t");
  if (flag >= 0 && /^(cp|ln|install)$/.test(program)) return words.slice(flag + 1, flag + 2);

  const end = texts.includes("--") ? texts.indexOf("--") : texts.length;
  const isOperand = ({ text, splits }: Word, index: number): boolean =>
    index > end ||
    splits ||
    !(text.startsWith("-") || TAKES_VALUE.test(`${program} ${texts[index - 1]}`));
  const options = texts.map((text) => (text.startsWith("-") ? ` ${text}` : "")).join("");
  const destinations = words
    .filter(({ text }) => /^(dd|cp|mv|ln|install)$/.test(program) && DESTINATION.test(text))
    .map((word) => ({ ...word, text: word.text.replace(DESTINATION, "") }));
  return [...(CHANGES.get(program)?.(words.filter(isOperand), options) ?? []), ...destinations];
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
