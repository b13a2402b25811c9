/**
 * Reads the learner's rule, such as `amount > paid - refunded`. Typed text must never run as code,
 * so a rule is a tiny language of its own: sums, comparisons, `and` and `or`.
 */
import { didYouMean } from "../../src/kernel/suggest.ts";

export type Facts = Readonly<Record<string, number>>;
/** Returns true if the call must be denied. */
export type Rule = (facts: Facts) => boolean;
type Sum = (facts: Facts) => number;

const COMPARISONS: Readonly<Record<string, (left: number, right: number) => boolean>> = {
  ">": (left, right) => left > right,
  "<": (left, right) => left < right,
  ">=": (left, right) => left >= right,
  "<=": (left, right) => left <= right,
  "==": (left, right) => left === right,
  "!=": (left, right) => left !== right,
};

/** Throws an error that says how to mend the text. An empty rule denies nothing. */
export function readRule(text: string, names: readonly string[]): Rule {
  if (text.trim() === "") return () => false;
  const choices = text
    .split(/\bor\b/)
    .map((choice) => choice.split(/\band\b/).map((part) => readComparison(part.trim(), names)));
  return (facts) => choices.some((parts) => parts.every((holds) => holds(facts)));
}

function readComparison(text: string, names: readonly string[]): Rule {
  const [left = "", sign = "", right = "", ...rest] = text.split(/([<>=!]+)/);
  const compare = COMPARISONS[sign];
  if (!compare || rest.length > 0) {
    const signs = Object.keys(COMPARISONS).join(" ");
    throw new Error(
      `"${text}" is not one comparison. Put one of these between two values: ${signs}`,
    );
  }
  const [first, second] = [readSum(left, names), readSum(right, names)];
  return (facts) => compare(first(facts), second(facts));
}

function readSum(text: string, names: readonly string[]): Sum {
  const terms = `+${text}`.split(/(?=[+-])/).map((term): Sum => {
    const value = readValue(term.slice(1).trim(), names);
    return term.startsWith("-") ? (facts) => -value(facts) : value;
  });
  return (facts) => terms.reduce((total, term) => total + term(facts), 0);
}

function readValue(word: string, names: readonly string[]): Sum {
  if (/^\d+(\.\d+)?$/.test(word)) return () => Number(word);
  if (names.includes(word)) return (facts) => facts[word] ?? Number.NaN;
  const problem = word
    ? `"${word}" is not known.${didYouMean(word, names)}`
    : "A value is missing.";
  throw new Error(`${problem} Use a number, or one of: ${names.join(", ")}.`);
}
