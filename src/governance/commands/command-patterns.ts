/**
 * What a pattern like `git push *` matches. A deny or ask rule must catch every spelling of its
 * command, so it matches generously. An allow rule must admit only what its author wrote, so it
 * matches literally.
 */

import { matchSegment } from "../paths/index.ts";
import { matchName } from "../rules/index.ts";
import type { Invocation } from "./command-line.ts";
import { parseShell } from "./shell.ts";
import type { Word } from "./shell-words.ts";
import { programOf } from "./wrappers.ts";

export interface CommandPattern {
  readonly text: string;
  readonly words: readonly string[];
  /** Whether it ends in `*`: any further words, or none. */
  readonly open: boolean;
}

/** Throws if the text is not one simple command, since such a rule could never match. */
export function parseCommandPattern(text: string): CommandPattern {
  // Text copied from a page may hold no-break spaces and invisible marks, which no command has.
  const typed = text.replace(/[^\S\n]|[\u0085\u200b]/g, " ").replace(/\p{Cf}/gu, "");
  const { commands, unreadable } = parseShell(typed);
  const [command, ...more] = commands;
  if (unreadable || !command || more.length > 0 || command.redirects.length > 0) {
    const advice =
      'Each command of a line is judged alone, so write a rule for each: "git push *".';
    throw new Error(`The command rule "${text}" is not one simple command. ${advice}`);
  }
  const words = [...command.assignments, ...command.words].map((word) => word.text);
  const open = words.at(-1) === "*";
  return { text, words: open ? words.slice(0, -1) : words, open };
}

/** Whether allow rules cover a command. What it starts needs a rule too, unless this rule names it. */
export function isCovered(command: Invocation, patterns: readonly CommandPattern[]): boolean {
  const words = [...command.assignments, ...command.words];
  if (words.length === 0) return true;
  const isSpeltOut = (pattern: CommandPattern, inner: Invocation): boolean =>
    !pattern.open || pattern.words.slice(1).includes(inner.words[0]?.text ?? "");
  return patterns.some(
    (pattern) =>
      matchesLiterally(pattern, words) &&
      command.inner.every((inner) => isSpeltOut(pattern, inner) || isCovered(inner, patterns)),
  );
}

export function matchesLiterally(pattern: CommandPattern, words: readonly Word[]): boolean {
  if (!pattern.open && words.length > pattern.words.length) return false;
  return pattern.words.every((part, index) => {
    const word = words[index];
    return word !== undefined && word.kind !== "unknown" && matchName(part, word.text);
  });
}

/** Certainty as a number, so that "and" is `min` and "or" is `max`. */
export const NO = 0;
export const MAYBE = 1;
export const YES = 2;

/** Whether a deny or ask rule catches a command, whatever its path and the order of its options. */
export function catches(
  pattern: CommandPattern,
  words: readonly Word[],
  ignoreCase = false,
): number {
  // People also write `git push*` and `git push:*`, and in a rule that forbids they mean the same.
  const written = pattern.words.filter((part, index) => index > 0 || !/^\w+=/.test(part));
  const [path = "*", ...parts] = written.map((part) => part.replace(/:\*$/, "*"));
  const isOpen = pattern.open || written.at(-1)?.endsWith("*") === true;
  const program = programOf(words, ignoreCase);
  const wanted = programOf([{ text: path, kind: "plain" }], ignoreCase);
  if (words.length === 0 || !matchName(wanted, program)) return NO;
  const rest = words.slice(1);
  const options = parts.filter(isOption).map((option) => hasOption(option, rest, program));
  const operands = parts.filter((part) => !isOption(part));
  return Math.min(hasOperands(operands, rest, isOpen), ...options);
}

/** `-rf` is also `-fr`, `-r -f` and `--recursive --force`; `--force` is also `--force=yes`. */
function hasOption(wanted: string, words: readonly Word[], program: string): number {
  const short = (text: string): string => {
    const usual = text.replace(/^--(?:(f)orce|(r)ecursive)$/, "-$1$2");
    return program === "rm" ? usual.replace("R", "r") : usual;
  };
  const end = words.findIndex(({ text }) => text === "--");
  const option = short(wanted);
  const texts = words.map((word) => short(word.text));
  if (texts.some((text) => matchName(option, text) || text.startsWith(`${wanted}=`))) return YES;
  const isCluster = (text: string): boolean => /^-[a-z\d]+$/i.test(text);
  const letters = texts.filter(isCluster).join("");
  if (isCluster(option) && [...option].every((letter) => letters.includes(letter))) return YES;
  const mayBeOptions = end < 0 ? words : words.slice(0, end);
  return mayBeOptions.some(({ kind }) => kind === "unknown") ? MAYBE : NO;
}

/** The operands must come in order. Options may come between, each perhaps with a value. */
function hasOperands(operands: readonly string[], words: readonly Word[], open: boolean): number {
  // reached[n] is how sure we are that the words so far account for the first n operands.
  let reached = [YES, ...operands.map(() => NO)];
  for (const [index, word] of words.entries()) {
    const previous = words[index - 1]?.text ?? "";
    const mayBeValue = isOption(previous) && !/=|^--no-|^--$/.test(previous);
    const isSkippable = isOption(word.text) || mayBeValue || /^\+\w/.test(word.text);
    const before = reached;
    reached = before.map((sure, count) => {
      const stays = isSkippable || (open && count === operands.length) ? sure : NO;
      const advances = Math.min(before[count - 1] ?? NO, couldBe(operands[count - 1] ?? "", word));
      // An unknown word may turn into no words, or into several.
      const spans = word.kind === "unknown" ? Math.max(...before.slice(0, count + 1)) : NO;
      return Math.max(stays, advances, Math.min(spans, MAYBE));
    });
  }
  return reached.at(-1) ?? NO;
}

function couldBe(operand: string, word: Word): number {
  if (word.kind === "unknown" || isOption(word.text)) return NO;
  const bare = (path: string): string => path.replace(/(?<=.)\/$/, "");
  if (matchName(bare(operand), bare(word.text))) return YES;
  const mayExpand = word.text.includes("{") || matchSegment(word.text, operand);
  return word.kind === "glob" && mayExpand ? MAYBE : NO;
}

function isOption(text: string): boolean {
  return text.length > 1 && text.startsWith("-");
}
