/**
 * Some of bash's own commands evaluate their arguments, and on macOS and Fedora `sh` is bash.
 * A variable's name may hold a subscript, and a subscript may hold a command, so
 * `read 'a[$(rm x)]'` runs `rm` in spite of the quotes. We report such commands as unreadable.
 */
import type { Command } from "./shell.ts";
import type { Word } from "./shell-words.ts";

const ALWAYS_EVALUATES = /^(let|declare|typeset|local|mapfile|readarray|compgen|enable|fc)$/;
const TAKES_NAMES = /^(read|unset|export|readonly|getopts|wait)$/;
/** The shell evaluates the values of these variables, or uses them to find a program or a folder. */
const SPECIAL_VARIABLE =
  /^(OPTIND|S?RANDOM|SECONDS|HISTCMD|MAILCHECK|PS4|BASH[^=]*|HOME|PWD|CDPATH)(\+?=|$)/;
/** For each command, the argument that makes it evaluate the others. */
const SWITCHES = new Map([
  ["readonly", /^-\w*[aA]/],
  ["export", /^-\w*[aA]/],
  ["hash", /^-\w*p/],
  ["jobs", /^-\w*x/],
  ["set", /^history$/],
]);

/** Whether the shell may run text that this command only holds as data. */
export function evaluatesText({ assignments, words }: Command): boolean {
  const [{ text: program = "" } = {}, ...rest] = words;
  const settings = [...assignments, ...rest.filter(({ text }) => text.includes("="))];
  if (settings.some(({ text }) => SPECIAL_VARIABLE.test(text))) return true;
  if (rest.some(({ text }) => SWITCHES.get(program)?.test(text))) return true;
  if (TAKES_NAMES.test(program)) return !rest.every(isSafeName);
  if (program === "printf") return rest.slice(0, 1).some(mayBeOptionV);
  if (program === "test" || program === "[") return mayTestVariable(rest);
  return ALWAYS_EVALUATES.test(program) || /^\w+\[/.test(program);
}

/** `[[ a && x -eq 1 ]]` is parsed as two commands, so this looks at all the words of a script. */
export function conditionEvaluates(commands: readonly Command[]): boolean {
  const texts = commands.flatMap(({ words }) => words.map(({ text }) => text));
  return texts.includes("[[") && texts.some((text) => /^(-(v|eq|ne|[lg][te])|=~)$/.test(text));
}

function isSafeName({ text, kind }: Word): boolean {
  if (SPECIAL_VARIABLE.test(text)) return false;
  return /^\w+\+?=|^\$!$/.test(text) || (kind === "plain" && !text.includes("["));
}

function mayBeOptionV({ text, kind }: Word): boolean {
  return kind === "plain" ? text.startsWith("-v") : !/^[\w% ]/.test(text);
}

function mayTestVariable(words: readonly Word[]): boolean {
  return words.some((word, index) => {
    const next = words[index + 1];
    const isBeforeUnsafeName = next !== undefined && !isSafeName(next);
    return word.splits || word.kind === "glob" || (mayBeOptionV(word) && isBeforeUnsafeName);
  });
}
