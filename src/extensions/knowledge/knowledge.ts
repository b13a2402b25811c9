/** Retrieval as an extension: a tool to search with, passages with each prompt, and checked citations. */

import { statSync } from "node:fs";
import { resolve } from "node:path";
import { READING } from "../../adapters/tools/guards.ts";
import type { Allowance, Extension } from "../../governance/extensions/index.ts";
import { defineTool } from "../../governance/standard-schema/index.ts";
import type { ToolContext } from "../../kernel/tool.ts";
import { onceEach } from "../../platform/once.ts";
import { COUNT, LIST, only, SWITCH, TEXT } from "../../schema/shapes.ts";
import { isStringList } from "../../schema/values.ts";
import type { Module } from "../host.ts";
import { assemble, rank } from "./assembly.ts";
import { Bm25, type Retriever } from "./bm25.ts";
import { checkCitations, SEARCH } from "./citations.ts";
import { Library } from "./library.ts";
import type { Passage } from "./passages.ts";

export interface KnowledgeOptions {
  readonly folders?: readonly string[];
  /** Folders of rules that must each have a grade and a version, and that an answer must cite. */
  readonly compliance?: readonly string[];
  /** Retrieve for each prompt, without waiting to be asked. With `compliance` that is always so. */
  readonly eachPrompt?: boolean;
  /** How many MUST rules, and how many other passages, one retrieval supplies. */
  readonly limit?: number;
  readonly retriever?: Retriever<Passage>;
  /** Hears once of each conflict, refused rule and unreadable file. */
  notify?(text: string): void;
}

export interface Knowledge extends Extension {
  /** The ranking alone, before any limit or budget, for an evaluation to look at. */
  retrieve(
    query: string,
    mayRead: ToolContext["mayRead"],
  ): Promise<{ ranked: Passage[]; conflicted: Passage[] }>;
}

const DEFAULT_LIMIT = 5;
/** Of the room for a result, in characters. The rest is for the warnings that follow the passages. */
const BUDGET = { share: 0.7, most: 12_000 };
const PROBLEMS_SHOWN = 3;
const ABOUT = `${SEARCH} finds passages of documents and rules. A MUST rule outranks any advice.`;

/** Throws if a folder does not exist. */
export function knowledge(options: KnowledgeOptions): Knowledge {
  const { folders = [], compliance = [], limit = DEFAULT_LIMIT } = options;
  const shelves = [
    ...folders.map((folder) => ({ folder: resolve(folder), binding: false })),
    ...compliance.map((folder) => ({ folder: resolve(folder), binding: true })),
  ];
  for (const { folder } of shelves) {
    const isThere = statSync(folder, { throwIfNoEntry: false })?.isDirectory();
    if (!isThere) throw new Error(`There is no folder of knowledge at ${folder}.`);
  }
  const library = new Library(shelves, options.retriever ?? new Bm25<Passage>());
  const notify = onceEach(options.notify);
  /** A review is not told what may be read, so it uses the path rules of the latest prompt. */
  let latest: Allowance | undefined;

  async function search(query: string, { mayRead, maxOutput }: Allowance): Promise<string> {
    const found = await library.search(query, mayRead);
    for (const text of [...found.problems, ...found.conflicts.values()]) notify(text);
    const text = assemble(found, limit, Math.min(maxOutput * BUDGET.share, BUDGET.most));
    // What could not be read may have been the rule that mattered.
    return [text, ...found.problems.slice(0, PROBLEMS_SHOWN)].join("\n\n").trim();
  }

  const tool = defineTool({
    name: SEARCH,
    description: "Searches the documents and rules that you are to work by.",
    inputSchema: { type: "object", properties: { query: TEXT }, required: ["query"] },
    ...READING,
    timeoutMs: 120_000,
    run: async ({ query }, context) =>
      (await search(query, context)) || "No passage matches. Try other words.",
  });
  const isCompliance = compliance.length > 0;
  const citing = isCompliance
    ? "Every answer must cite a binding passage"
    : "Cite a passage that you rely on";
  return {
    tools: [tool],
    prompt: `${ABOUT} ${citing}, by its id: [id].`,
    async brief(prompt, allowance) {
      latest = allowance;
      return options.eachPrompt || isCompliance ? search(prompt, allowance) : undefined;
    },
    review: checkCitations(isCompliance, async (ids) =>
      latest ? library.resembling(ids, latest.mayRead) : [],
    ),
    async retrieve(query, mayRead) {
      const { matches, conflicts } = await library.search(query, mayRead);
      return { ranked: rank(matches), conflicted: [...conflicts.keys()] };
    },
  };
}

const OPTIONS = only({ folders: LIST, compliance: LIST, eachPrompt: SWITCH, limit: COUNT });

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
