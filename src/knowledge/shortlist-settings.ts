/** The settings for the tool shortlist. */

import type { Module } from "../extensions/host.ts";
import { COUNT, only, SWITCH } from "../schema/shapes.ts";
import { type ShortlistOptions, shortlist } from "./shortlist.ts";

export const { schema, load }: Module<boolean | ShortlistOptions> = {
  schema: () => ({ anyOf: [SWITCH, only({ over: COUNT, size: COUNT })] }),
  async load(settings) {
    const value = settings.at(-1)?.value ?? true;
    return value ? shortlist(value === true ? {} : value) : undefined;
  },
};
