/** The address can name a language, as in `playground.html?lang=zh`. The book links to the page so. */
import type { Language } from "./words/index.ts";

const PARAMETER = "lang";

export function languageInAddress(): string | null {
  return new URLSearchParams(location.search).get(PARAMETER);
}

/** The address outranks the stored choice, so a reload would undo a switch that left it as it was. */
export function putLanguageInAddress(language: Language): void {
  const address = new URL(location.href);
  address.searchParams.set(PARAMETER, language);
  try {
    history.replaceState(null, "", address);
  } catch {
    // A browser may refuse this for a local file. The open page still changes its language.
  }
}
