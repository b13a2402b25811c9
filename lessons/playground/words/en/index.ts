/** The playground in English. */
export * from "./levels.ts";
export * from "./page.ts";
export * from "./pipeline.ts";
export * from "./rule.ts";
export * from "./shop.ts";

/** For the page's `lang` attribute. */
export const language: string = "en";
/** On the switch that leads to this language. */
export const languageName: string = "English";
