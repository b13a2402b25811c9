/** The names in a rule, and what to do about a rule that cannot be read. */

export const facts = {
  amount: "`amount` is what this call would pay back. It can have cents, as in 9.99.",
  paid: "`paid` is what the customer paid for the order.",
  refunded: "`refunded` is what earlier calls paid back for it.",
  order: "`order` is the number of the order.",
  owner: "`owner` is the number of the customer who placed it.",
  customer: "`customer` is the number of the customer who is logged in.",
};

const useOneOf = (names: readonly string[]): string =>
  `Use a number, or one of: ${names.join(", ")}.`;

export const rule = {
  tooLong: (most: number): string => `The rule is too long. Use at most ${most} characters.`,
  unknownName: (word: string, near: string | undefined, names: readonly string[]): string =>
    `"${word}" is not known.${near ? ` Did you mean "${near}"?` : ""} ${useOneOf(names)}`,
  misspeltSign: (sign: string, right: string): string => `Write ${right} in place of ${sign}.`,
  unknownSign: (sign: string): string =>
    `A rule cannot have "${sign}". Use only + - > < >= <= == != ( ) and or not.`,
  badNumber: (text: string): string =>
    `"${text}" cannot be used. Write a number like 1200.50, with at most 9 digits before the point and 2 after it.`,
  noValue: (names: readonly string[]): string => `A value is missing. ${useOneOf(names)}`,
  noComparison: "A comparison is missing. Put one of these between two values: > < >= <= == !=",
  notAValue: 'A comparison cannot be compared or added. Join two comparisons with "and" or "or".',
  unclosed: 'A "(" is not closed. Add a ")".',
  unopened: 'A ")" has no "(" before it. Remove it, or add the "(".',
  noSign: (word: string): string =>
    `Something is missing before "${word}". Put a sign there, or "and", or "or".`,
};
