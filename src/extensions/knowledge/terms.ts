/** Turns text into the terms that a search compares, for languages with spaces and without. */

/** Nearly every text has these, so a match on one is no match. */
const STOP_WORDS = new Set([
  ..."a an and are as at be by can do for from how i if in is it me my of on or".split(" "),
  ..."that the this to was we what with you".split(" "),
  ..."的了是在和吗呢我你这那",
]);

const UNSPACED = "\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}\\p{Script=Hangul}";
const RUNS = `([${UNSPACED}]+)|[[\\p{L}\\p{N}\\p{M}]--[${UNSPACED}]]+`;

export function termsOf(text: string): string[] {
  const spaced = text
    .normalize("NFKC")
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase();
  const terms: string[] = [];
  for (const [word, unspaced] of spaced.matchAll(new RegExp(RUNS, "gv"))) {
    if (!unspaced) {
      if (!STOP_WORDS.has(word)) terms.push(stem(word));
      continue;
    }
    // Most Chinese words are one character or two, so every single and every pair is a term.
    const characters = [...unspaced];
    for (const [index, character] of characters.entries()) {
      if (!STOP_WORDS.has(character)) terms.push(character);
      if (index > 0) terms.push(characters[index - 1] + character);
    }
  }
  return terms;
}

/** Crude, but the same on both sides: "refunds", "refunded" and "refunding" meet. */
function stem(word: string): string {
  return word
    .replace(/(?<=..)ies$/, "y")
    .replace(/(?<=..[^su])s$/, "")
    .replace(/(?<=...)(ing|ed|ion|e)$/, "")
    .replace(/(?<=..)([^aeiou\d])\1$/, "$1");
}
