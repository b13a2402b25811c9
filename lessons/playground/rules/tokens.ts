/** Cuts a rule into numbers, names and signs, and gives each sign one spelling. */
import { words } from "../words/index.ts";

const TOKEN = /[\d.][\w.,]*|[\p{L}_][\p{L}\w]*|&&|\|\||<>|=[<>]|[<>=!]=*|\S/gu;
const SIGN = /^([-+()<>]|[<>=!]=)$/;
const WORD_OR_NUMBER = /^[\p{L}\w.]/u;

const SPELLINGS = new Map([
  ["&&", "and"],
  ["||", "or"],
  ["!", "not"],
  ["===", "=="],
  ["!==", "!="],
  ["≥", ">="],
  ["≤", "<="],
  ["≠", "!="],
  ["−", "-"],
]);
const MISTAKES = new Map([
  ["=", "=="],
  ["=>", ">="],
  ["=<", "<="],
  ["<>", "!="],
  ["&", "&&"],
  ["|", "||"],
  ["[", "("],
  ["]", ")"],
  ["{", "("],
  ["}", ")"],
  // A Chinese keyboard gives these for the keys < and >.
  ["《", "<"],
  ["》", ">"],
]);

export function tokensOf(text: string): string[] {
  // NFKC turns the full-width signs of a Chinese keyboard into the usual ones.
  const written = text.normalize("NFKC").toLowerCase().match(TOKEN) ?? [];
  return written.map((each) => {
    const token = SPELLINGS.get(each) ?? each;
    if (SIGN.test(token) || WORD_OR_NUMBER.test(token)) return token;
    const right = MISTAKES.get(token);
    throw new Error(right ? words.rule.misspeltSign(token, right) : words.rule.unknownSign(token));
  });
}
