/** A model chooses worse among many tools, so past a point it is offered the few that fit. */

import { READING } from "../../adapters/tools/guards.ts";
import { callsIn } from "../../governance/context/history.ts";
import type { Extension } from "../../governance/extensions/index.ts";
import { argumentsIfReadable } from "../../governance/repair/repair.ts";
import { defineTool } from "../../governance/standard-schema/index.ts";
import type { Message } from "../../kernel/record/messages.ts";
import type { Tool } from "../../kernel/tool.ts";
import { COUNT, only, SWITCH } from "../../schema/shapes.ts";
import { literally } from "../../schema/values.ts";
import type { Harness } from "../../session/assemble.ts";
import type { Module } from "../host.ts";
import { Bm25 } from "./bm25.ts";

type Described = Pick<Tool, "name" | "description" | "inputSchema">;

/** Gives the tools that best fit a request, the best first. One that shares no term with it is left out. */
export function createShortlist<T extends Described>(
  tools: readonly T[],
): (query: string, limit?: number) => T[] {
  const index = new Bm25<T>();
  for (const tool of tools) {
    // JSON Schema's own words are in every tool, so BM25 gives them almost no weight.
    index.add(tool, `${tool.name} ${tool.description ?? ""} ${JSON.stringify(tool.inputSchema)}`);
  }
  return (query, limit = DEFAULTS.size) =>
    index
      .search(query)
      .slice(0, limit)
      .map(({ item }) => item);
}

export interface ShortlistOptions {
  /** With no more tools than this, all are offered. */
  readonly over?: number;
  /** How many a prompt or a search adds. */
  readonly size?: number;
}

export const DEFAULTS = { over: 40, size: 8 };
/** What was offered for the last few requests stays, since "go on" matches nothing. */
const REQUESTS_KEPT = 3;
const FINDER = "find_tools";

export function shortlist(options: ShortlistOptions = {}): Extension {
  const { over = DEFAULTS.over, size = DEFAULTS.size } = options;
  let harness: Harness;
  let indexed = { tools: [] as readonly Tool[], find: createShortlist<Tool>([]) };
  function find(tools: readonly Tool[], query: string): string[] {
    const known = indexed.tools;
    const isCurrent =
      known.length === tools.length && known.every((tool, at) => tool === tools[at]);
    if (!isCurrent) indexed = { tools, find: createShortlist(tools) };
    return indexed.find(query, size).map(({ name }) => name);
  }

  /** The tools that a message asks for, finds or calls. */
  function wantedBy(message: Message, tools: readonly Tool[]): string[] {
    if (message.role === "user") return find(tools, message.text);
    return callsIn(message).flatMap(({ name, arguments: text }) =>
      name === FINDER ? find(tools, String(argumentsIfReadable(text)?.query ?? "")) : name,
    );
  }

  const finder: Tool = defineTool({
    name: FINDER,
    description:
      "There are more tools than you see. Say what you need, and those that fit are added.",
    inputSchema: { type: "object", properties: { query: { type: "string" } }, required: ["query"] },
    ...READING,
    run({ query }) {
      const tools = harness.offered().filter((tool) => tool !== finder);
      return find(tools, query).join("\n") || "None fits. Try other words.";
    },
  });
  /** The finder exists only once it is needed, which may be when a slow server's tools arrive. */
  function addFinder(): void {
    if (harness.tools.list().length > over && !harness.tools.get(FINDER)) {
      harness.tools.register(finder);
    }
  }

  const chosen = new WeakMap<readonly Message[], { read: number; names: string[] }>();
  return {
    start(started) {
      harness = started;
      addFinder();
    },
    offer(offered, { system, messages }) {
      addFinder();
      const tools = offered.filter((tool) => tool !== finder);
      // A role that may not call the finder could never get at what was left out.
      if (tools.length <= over || tools.length === offered.length) return tools;

      const state = chosen.get(messages) ?? { read: 0, names: [] };
      const wanted = messages.slice(state.read).flatMap((message) => wantedBy(message, tools));
      const latestFirst = new Set([...wanted.reverse(), ...state.names]);
      const names = [...latestFirst].slice(0, size * REQUESTS_KEPT);
      chosen.set(messages, { read: messages.length, names });

      // The first tools fill any spare places, and one that the system prompt names always stays.
      const others = tools.filter(({ name }) => !names.includes(name));
      const spare = others.slice(0, Math.max(size - names.length, 0));
      const isNamed = ({ name }: Tool): boolean =>
        names.includes(name) || (system.includes(name) && wholeWord(name).test(system));
      // In the registry's order, so that the same choice makes the same request, and a cache hit.
      // The finder goes first: at the end of the list, it confused a small model more.
      return [finder, ...tools.filter((tool) => isNamed(tool) || spare.includes(tool))];
    },
  };
}

function wholeWord(name: string): RegExp {
  return new RegExp(`(?<!\\w)${literally(name)}(?!\\w)`);
}

export const { schema, load }: Module<boolean | ShortlistOptions> = {
  schema: () => ({ anyOf: [SWITCH, only({ over: COUNT, size: COUNT })] }),
  async load(settings) {
    const value = settings.at(-1)?.value ?? true;
    return value ? shortlist(value === true ? {} : value) : undefined;
  },
};
