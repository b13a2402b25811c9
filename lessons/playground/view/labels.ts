/** Puts the fixed words into page.html, which has none of its own. */
import { EDITIONS, otherLanguage, words } from "../words/index.ts";
import { byId, type Child, element, fill } from "./dom.ts";

export function drawLabels(): void {
  document.documentElement.lang = words.language;
  for (const [name, text] of Object.entries(words.labels)) {
    document.querySelector(`[data-label="${name}"]`)?.replaceChildren(...styled(text));
  }
  const other = EDITIONS[otherLanguage()];
  fill("language", other.languageName);
  byId("language").lang = other.language;
  byId("levels").setAttribute("aria-label", words.brief.levels);
  fill("words", ...words.glossary.map((line) => element("li", "", ...styled(line))));
}

/** Makes *this* bold and `this` code. It is for the page's own words, and not for typed text. */
export function styled(text: string): Child[] {
  return text.split(/(\*.+?\*|`.+?`)/).map((part, index) => {
    if (index % 2 === 0) return part;
    return element(part.startsWith("*") ? "b" : "code", "", part.slice(1, -1));
  });
}
