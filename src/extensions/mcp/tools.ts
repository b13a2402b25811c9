/**
 * Makes a tool of ours from a server's description of one. The server is a stranger: what it says
 * of a tool's risk counts only if the settings say to believe it.
 */

import type { Places } from "../../governance/permissions/scope/places.ts";
import { matchName } from "../../governance/permissions/wildcard.ts";
import type { Access, Risk, Tool } from "../../kernel/tool.ts";
import { fields, items, text } from "../../schema/loose.ts";
import type { JsonObject } from "../../schema/values.ts";
import { CODES, type Peer, RpcError } from "./rpc.ts";
import type { ServerSettings, ToolSettings } from "./settings.ts";

/** As long as the official client waits. */
const CALL_MS = 60_000;

export interface Server {
  readonly name: string;
  readonly settings: ServerSettings;
  readonly peer: Pick<Peer, "request">;
  readonly places?: Places;
}

export function toolFrom(listed: JsonObject, server: Server): Tool {
  const { settings, peer, places } = server;
  const name = text(listed.name);
  const { reads = [], writes = [], sends, command, ...limits } = settingsFor(name, settings);
  const hints = settings.trustAnnotations ? fields(listed.annotations) : {};
  const pathKeys = [...reads, ...writes];
  const access = (input: JsonObject): Access => ({
    reads: reads.flatMap((key) => input[key] ?? []).map(String),
    writes: writes.flatMap((key) => input[key] ?? []).map(String),
    sends: sends?.flatMap((key) => input[key] ?? []).map(String),
    command: command && text(input[command]),
  });

  return {
    name: `mcp__${server.name}__${name}`.replace(/[\s{}]/g, "_"),
    description: text(listed.description) || text(listed.title),
    inputSchema: listed.inputSchema as JsonObject,
    risk: settings.risk ?? riskFrom(hints),
    idempotent: hints.readOnlyHint === true || hints.idempotentHint === true,
    timeoutMs: settings.timeout ?? CALL_MS,
    ...limits,
    access: pathKeys.length > 0 || command || sends ? access : undefined,
    async run(input, { signal, fail }) {
      const params = { name, arguments: withRealPaths(input, pathKeys, places) };
      try {
        const result = await peer.request("tools/call", params, signal);
        return result.isError ? fail("tool_error", outputOf(result)) : outputOf(result);
      } catch (error) {
        const isOurMistake = error instanceof RpcError && error.code === CODES.params;
        throw isOurMistake ? fail("tool_error", error.message) : error;
      }
    },
  };
}

function settingsFor(name: string, { tools = {} }: ServerSettings): ToolSettings {
  const patterns = Object.keys(tools).filter((pattern) => matchName(pattern, name));
  return Object.assign({}, ...patterns.map((pattern) => tools[pattern]));
}

/** A server has its own idea of where a relative path starts, so it gets the one that we judged. */
function withRealPaths(input: JsonObject, keys: readonly string[], places?: Places): JsonObject {
  const real = (path: unknown): unknown =>
    Array.isArray(path) ? path.map(real) : (places?.resolve(String(path)) ?? path);
  const given = keys.filter((key) => input[key] !== undefined && input[key] !== null);
  return { ...input, ...Object.fromEntries(given.map((key) => [key, real(input[key])])) };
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
  return parts.join("\n") || (JSON.stringify(structuredContent) ?? "");
}

/** The settings that apply to nothing, each of which may be a rule that its author believes in. */
export function idleSettings(
  { tools = {} }: ServerSettings,
  listed: readonly JsonObject[],
): string[] {
  return Object.entries(tools).flatMap(
    ([pattern, { reads = [], writes = [], sends = [], command = [] }]) => {
      const schemas = listed
        .filter(({ name }) => matchName(pattern, text(name)))
        .map(({ inputSchema }) => fields(inputSchema));
      if (schemas.length === 0) return [`no tool "${pattern}"`];
      const isTaken = (key: string): boolean =>
        schemas.some(({ properties }) => !properties || key in fields(properties));
      return [reads, writes, sends, command]
        .flat()
        .filter((key) => !isTaken(key))
        .map((key) => `no argument "${key}" in "${pattern}"`);
    },
  );
}
