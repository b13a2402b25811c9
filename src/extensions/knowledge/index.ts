/** The settings for retrieval. */
import { COUNT, LIST, only } from "../../governance/settings.ts";
import { type KnowledgeOptions, knowledge } from "../../knowledge/knowledge.ts";
import { isNameList } from "../../schema/keywords.ts";
import type { Module } from "../host.ts";

const OPTIONS = only({
  folders: LIST,
  compliance: LIST,
  eachPrompt: { type: "boolean" },
  limit: COUNT,
});

export const { schema, load }: Module<false | readonly string[] | KnowledgeOptions> = {
  schema: () => ({ anyOf: [{ type: "boolean", const: false }, LIST, OPTIONS] }),
  async load(settings, { locate, notify }) {
    // `false` turns off what the layers below it turned on.
    const inForce = settings.slice(settings.findLastIndex(({ value }) => value === false) + 1);
    const layers = inForce.map(
      ({ value }) => (isNameList(value) ? { folders: value } : value) as KnowledgeOptions,
    );
    const [folders, compliance] = (["folders", "compliance"] as const).map((key) => [
      ...new Set(layers.flatMap((layer) => layer[key] ?? []).map(locate)),
    ]);
    if (!folders?.length && !compliance?.length) return undefined;
    return knowledge({ ...Object.assign({}, ...layers), folders, compliance, notify });
  },
};
