/**
 * Reads the learner's rule, such as `amount > paid - refunded`. Typed text must never run as code,
 * so a rule is a tiny language of its own. From the loosest to the tightest, it has `or`, `and`,
 * `not`, comparisons, sums, and values or brackets.
 */
import { suggest } from "../../../src/kernel/suggest.ts";
import { cents } from "../shop.ts";
import { words } from "../words/index.ts";
import { add, type Facts, type Sum, total, ZERO } from "./sum.ts";
import { tokensOf } from "./tokens.ts";

type Condition = (facts: Facts) => boolean;
/** A bracket can hold either, so the reader finds out which it has only afterwards. */
type Piece = Condition | Sum;

export interface Rule {
  /** A call is denied if the learner's rule holds. */
  readonly holds: Condition;
  /** Left minus right, for each comparison. The answer can change only where one of them is zero. */
  readonly borders: readonly Sum[];
}

export const NO_RULE: Rule = { holds: () => false, borders: [] };

/** The time to judge a rule grows with the cube of its comparisons. */
const MAX_LENGTH = 200;
/** Sums of such numbers are exact in cents. */
const NUMBER = /^(\d{1,9}|\d{0,9}\.\d{1,2}0*)$/;

const COMPARISONS = new Map<string, (difference: number) => boolean>([
  [">", (difference) => difference > 0],
  ["<", (difference) => difference < 0],
  [">=", (difference) => difference >= 0],
  ["<=", (difference) => difference <= 0],
  ["==", (difference) => difference === 0],
  ["!=", (difference) => difference !== 0],
]);

/** Throws an error that says how to mend the text. An empty rule denies nothing. */
export function readRule(text: string, names: readonly string[]): Rule {
  if (text.length > MAX_LENGTH) throw new Error(words.rule.tooLong(MAX_LENGTH));
  const tokens = tokensOf(text);
  if (tokens.length === 0) return NO_RULE;
  const borders: Sum[] = [];
  const take = (token: string): boolean => tokens[0] === token && tokens.shift() === token;

  function either(): Piece {
    const first = both();
    if (!take("or")) return first;
    const [left, right] = [asCondition(first), asCondition(either())];
    return (facts) => left(facts) || right(facts);
  }
  function both(): Piece {
    const first = negation();
    if (!take("and")) return first;
    const [left, right] = [asCondition(first), asCondition(both())];
    return (facts) => left(facts) && right(facts);
  }
  function negation(): Piece {
    if (!take("not")) return comparison();
    const holds = asCondition(negation());
    return (facts) => !holds(facts);
  }
  function comparison(): Piece {
    const left = sum();
    const compare = COMPARISONS.get(tokens[0] ?? "");
    if (!compare) return left;
    tokens.shift();
    const border = add(asSum(left), -1, asSum(sum()));
    if (COMPARISONS.has(tokens[0] ?? "")) throw new Error(words.rule.notAValue);
    borders.push(border);
    return (facts) => compare(total(border, facts));
  }
  function sum(): Piece {
    let result = value();
    // The sign is left for `value` to read.
    while (tokens[0] === "+" || tokens[0] === "-") result = add(asSum(result), 1, asSum(value()));
    return result;
  }
  function value(): Piece {
    if (take("+")) return asSum(value());
    if (take("-")) return add(ZERO, -1, asSum(value()));
    if (!take("(")) return readWord(tokens.shift() ?? "", names);
    const inside = either();
    if (take(")")) return inside;
    throw new Error(tokens[0] ? words.rule.noSign(tokens[0]) : words.rule.unclosed);
  }

  const whole = either();
  if (take(")")) throw new Error(words.rule.unopened);
  if (tokens[0]) throw new Error(words.rule.noSign(tokens[0]));
  return { holds: asCondition(whole), borders };
}

function readWord(word: string, names: readonly string[]): Sum {
  if (names.includes(word)) return { times: { [word]: 1 }, constant: 0 };
  if (NUMBER.test(word)) return { times: {}, constant: cents(Number(word)) };
  if (/^[\d.]/.test(word)) throw new Error(words.rule.badNumber(word));
  if (/^(and|or|not|[()<>=!]*)$/.test(word)) throw new Error(words.rule.noValue(names));
  throw new Error(words.rule.unknownName(word, suggest(word, names)[0], names));
}

function asCondition(piece: Piece): Condition {
  if (typeof piece !== "function") throw new Error(words.rule.noComparison);
  return piece;
}

function asSum(piece: Piece): Sum {
  if (typeof piece === "function") throw new Error(words.rule.notAValue);
  return piece;
}
