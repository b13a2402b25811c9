/**
 * Makes a tool of ours from a server's description of one. The server is a stranger: what it says
 * of a tool's risk counts only if the settings say to believe it.
 */

import type { Places } from "../../governance/paths/places.ts";
import { GROUP, matchName, type Nameable } from "../../governance/rules/index.ts";
import type { Media } from "../../kernel/outcome.ts";
import type { Risk, Tool } from "../../kernel/tool.ts";
import { fields, items, jsonIn, text } from "../../schema/loose.ts";
import { canonical, isObject, isStringList, type JsonObject } from "../../schema/values.ts";
import { accessFor, foldersAmong, withRealPaths } from "./arguments.ts";
import { exchanges, withProgress } from "./exchange.ts";
import { CODES, type Peer, RpcError } from "./rpc.ts";
import type { ServerSettings, ToolSettings } from "./settings.ts";
import { problemWith } from "./structured.ts";

/** As long as the official client waits. */
const CALL_MS = 60_000;

export interface Server {
  readonly name: string;
  readonly settings: ServerSettings;
  readonly peer: Pick<Peer, "request">;
  readonly places?: Places;
}

/** Without a `tool`, the name by which a rule covers all of the server's tools. */
export function toolName(server: string, tool?: string): string {
  const parts = tool === undefined ? [server] : [server, tool];
  return ["mcp", ...parts].join("__").replace(/[\s{}]/g, "_");
}

export function toolFrom(listed: JsonObject, server: Server): Tool & Nameable {
  const { settings, peer, places } = server;
  const name = text(listed.name);
  const { reads, writes, sends, text: plain, command, ...facts } = settingsFor(name, settings);
  // A pattern such as "*" also catches the tools that write. This hint only tightens, so it counts.
  const saysItWrites = fields(listed.annotations).readOnlyHint === false;
  const doubtsReads = saysItWrites && !writes && !settings.tools?.[name]?.reads;
  const map = { reads, writes, sends, text: plain, command, doubtsReads };
  const folders = foldersAmong([settings.cwd ?? ".", ...(settings.args ?? [])], places);
  const hints = settings.trustAnnotations ? fields(listed.annotations) : {};

  return {
    name: toolName(server.name, name),
    [GROUP]: toolName(server.name),
    description: text(listed.description) || text(listed.title),
    inputSchema: withDefaultsOptional(listed.inputSchema) as JsonObject,
    risk: settings.risk ?? riskFrom(hints),
    idempotent: hints.readOnlyHint === true || hints.idempotentHint === true,
    timeoutMs: settings.timeout ?? CALL_MS,
    ...facts,
    access: (input) => accessFor(map, folders, input),
    async run(input, { signal, fail, attach, maxOutput }) {
      const exchange = exchanges.getStore();
      if (exchange) exchange.answered = undefined;
      const params = withProgress({ name, arguments: withRealPaths(input, map, places) });
      const result = await peer.request("tools/call", params, signal).catch((error) => {
        const isOurMistake = error instanceof RpcError && error.code === CODES.params;
        throw isOurMistake ? fail("tool_error", error.message) : error;
      });
      const problem = problemWith(result, listed.outputSchema);
      if (problem) throw fail("bad_output", `${name} ran, but its result is wrong: ${problem}`);
      const output = outputOf(result);
      if (exchange) exchange.answered = { result, output, maxOutput };
      // A client that we serve gets the server's result itself, pictures and all.
      else for (const picture of picturesIn(result)) attach(picture);
      return result.isError ? fail("tool_error", output) : output;
    },
  };
}

/** Some servers mark a property as required although it has a default, and take calls without it. */
function withDefaultsOptional(schema: unknown): unknown {
  if (!isObject(schema) || !isObject(schema.properties)) return schema;
  const entries = Object.entries(schema.properties).map(([key, each]) => [
    key,
    withDefaultsOptional(each),
  ]);
  const properties: JsonObject = Object.fromEntries(entries);
  if (!isStringList(schema.required)) return { ...schema, properties };
  const required = schema.required.filter((key) => !("default" in fields(properties[key])));
  return { ...schema, properties, required };
}

function picturesIn({ content }: JsonObject): Media[] {
  const images = items(content).filter(({ type }) => type === "image");
  return images.map(({ mimeType, data }) => ({ mimeType: text(mimeType), data: text(data) }));
}

function settingsFor(name: string, { tools = {} }: ServerSettings): ToolSettings {
  const patterns = Object.keys(tools).filter((pattern) => matchName(pattern, name));
  return Object.assign({}, ...patterns.map((pattern) => tools[pattern]));
}

/** A hint that is absent counts as the worse answer, as the protocol says. */
function riskFrom({ readOnlyHint, destructiveHint, openWorldHint }: JsonObject): Risk {
  if (readOnlyHint === true) return "L1";
  return destructiveHint === false && openWorldHint === false ? "L2" : "L3";
}

function outputOf({ content, structuredContent }: JsonObject): string {
  const parts = items(content).map((item) => {
    const { text: words, uri, mimeType } = { ...item, ...fields(item.resource) };
    if (typeof words === "string") return words;
    return `[${text(item.type)}: ${text(uri) || text(mimeType)}]`;
  });
  // The text may be only a summary. If it repeats the structured value, once is enough.
  const isRepeated = parts.some((part) => repeats(part, structuredContent));
  if (structuredContent === undefined || isRepeated) return parts.join("\n");
  // It may repeat a picture too, which as text would only fill the window.
  const bytes: unknown[] = items(content).flatMap(({ data }) => data ?? []);
  const json = JSON.stringify(structuredContent, (_, part) => (bytes.includes(part) ? "…" : part));
  return [...parts, json].join("\n");
}

/** Whether `part` is the value as JSON, or is all that the value holds. */
function repeats(part: string, value: unknown): boolean {
  const isAllOfIt = isObject(value) && Object.values(value).every((field) => field === part);
  return isAllOfIt || canonical(jsonIn(part)) === canonical(value);
}

/** The settings that apply to nothing, each of which may be a rule that its author believes in. */
export function idleSettings(settings: ServerSettings, listed: readonly JsonObject[]): string[] {
  const switches = (settings.disabledTools ?? []).map((pattern) => [pattern, {}]);
  const tools: Record<string, ToolSettings> = {
    ...Object.fromEntries(switches),
    ...settings.tools,
  };
  return Object.entries(tools).flatMap(([pattern, map]) => {
    const schemas = listed
      .filter(({ name }) => matchName(pattern, text(name)))
      .map(({ inputSchema }) => fields(inputSchema));
    if (schemas.length === 0) return [`no tool "${pattern}"`];
    const isTaken = (key: string): boolean =>
      schemas.some(({ properties }) => !properties || key in fields(properties));
    return [map.reads, map.writes, map.sends, map.text, map.command]
      .flatMap((names) => names ?? [])
      .filter((key) => !isTaken(key))
      .map((key) => `no argument "${key}" in "${pattern}"`);
  });
}
