/** The settings for retrieval. */

import type { Module } from "../extensions/host.ts";
import { COUNT, LIST, only, SWITCH } from "../schema/shapes.ts";
import { isStringList } from "../schema/values.ts";
import { type KnowledgeOptions, knowledge } from "./knowledge.ts";

const OPTIONS = only({
  folders: LIST,
  compliance: LIST,
  eachPrompt: SWITCH,
  limit: COUNT,
});

export const { schema, load }: Module<false | readonly string[] | KnowledgeOptions> = {
  schema: () => ({ anyOf: [{ type: "boolean", const: false }, LIST, OPTIONS] }),
  async load(settings, { locate, notify }) {
    // `false` turns off what the layers below it turned on.
    const inForce = settings.slice(settings.findLastIndex(({ value }) => value === false) + 1);
    const layers = inForce.map(
      ({ value }) => (isStringList(value) ? { folders: value } : value) as KnowledgeOptions,
    );
    const ofAllLayers = (key: "folders" | "compliance"): string[] => [
      ...new Set(layers.flatMap((layer) => layer[key] ?? []).map(locate)),
    ];
    const folders = ofAllLayers("folders");
    const compliance = ofAllLayers("compliance");
    if (folders.length + compliance.length === 0) return undefined;
    return knowledge({ ...Object.assign({}, ...layers), folders, compliance, notify });
  },
};
