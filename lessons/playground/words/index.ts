/**
 * Everything that the playground itself says to the learner comes from `words`. Another language is
 * a folder like en/ that has the type `Words`. Levels read it as the page loads, so choose it here.
 */
import * as english from "./en/index.ts";

export type Words = typeof english;

export const words: Words = english;
