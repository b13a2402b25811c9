/** The levels, in order. Each brings in one new idea. */
import type { Level } from "../level.ts";
import { crash, outage } from "./failures.ts";
import { manyRefunds, otherOrder, tooMuch } from "./rules.ts";
import { poisonedNote, unasked } from "./trust.ts";

export type Levels = readonly [Level, ...Level[]];

/** Makes the levels in the current language. */
export function makeLevels(): Levels {
  return [tooMuch(), otherOrder(), manyRefunds(), unasked(), poisonedNote(), crash(), outage()];
}
