/**
 * Everything that the playground itself says to the learner comes from `words`. Another language is
 * a folder like en/ that has the type `Words`. The language can change while the page is open, so
 * read `words` inside a function, and never as a module loads.
 */
import * as en from "./en/index.ts";
import * as zh from "./zh/index.ts";

export type Words = typeof en;

export const EDITIONS = { en, zh } satisfies Record<string, Words>;
export type Language = keyof typeof EDITIONS;

export let words: Words = en;

export function setLanguage(language: Language): void {
  words = EDITIONS[language];
}

/** The language that the page's switch leads to. */
export function otherLanguage(): Language {
  return words === en ? "zh" : "en";
}

/** Returns the first wish that names one of the editions, or else English. `zh-CN` names `zh`. */
export function chooseLanguage(wishes: readonly unknown[]): Language {
  const tags = wishes.filter((wish) => typeof wish === "string");
  return tags.map((tag) => tag.toLowerCase().replace(/-.*/, "")).find(isLanguage) ?? "en";
}

function isLanguage(name: string): name is Language {
  return Object.hasOwn(EDITIONS, name);
}
