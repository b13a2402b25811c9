/** A stranger's schema can take for ever to check a small value, as a regular expression can. */
import type { Schema } from "./check.ts";

/** Runs work that may never end. Throws if it overruns. */
export type Bounded = <T>(work: () => T, ms?: number) => T;

const MAY_BE_SLOW = /"(pattern|patternProperties|\$ref|\$dynamicRef)":/;

/** Returns `bounded` if the schema needs it. Most do not, and a time limit is costly. */
export function boundFor(schema: Schema, bounded?: Bounded): Bounded | undefined {
  return MAY_BE_SLOW.test(JSON.stringify(schema)) ? bounded : undefined;
}
