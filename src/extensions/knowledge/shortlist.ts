/** The settings for the tool shortlist. */

import { type ShortlistOptions, shortlist } from "../../knowledge/shortlist.ts";
import { COUNT, only, SWITCH } from "../../schema/shapes.ts";
import type { Module } from "../host.ts";

export const { schema, load }: Module<boolean | ShortlistOptions> = {
  schema: () => ({ anyOf: [SWITCH, only({ over: COUNT, size: COUNT })] }),
  async load(settings) {
    const value = settings.at(-1)?.value ?? true;
    return value ? shortlist(value === true ? {} : value) : undefined;
  },
};
