/** The playground in Simplified Chinese. */
export * from "./levels.ts";
export * from "./page.ts";
export * from "./pipeline.ts";
export * from "./rule.ts";
export * from "./shop.ts";

/** For the page's `lang` attribute. */
export const language: string = "zh-CN";
/** On the switch that leads to this language. */
export const languageName: string = "中文";
