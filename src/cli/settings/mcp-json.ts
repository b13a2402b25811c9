/** Reads `.mcp.json`. Other programs keep its servers under one of two keys, or at the top. */
import { parseJson } from "../../platform/json-file.ts";
import { fields } from "../../schema/loose.ts";
import type { JsonObject } from "../../schema/values.ts";
import type { Values } from "./config-schema.ts";

/** Any other key is passed on as `null`, so that it gets a notice. */
export function serversIn(text: string, source: string): Values {
  const table = { type: ["object", "null"] };
  const schema = { type: "object", properties: { mcpServers: table, servers: table } };
  const { mcpServers, servers, $schema, ...rest } = parseJson<JsonObject>(text, source, schema);
  const isServer = (entry: unknown): boolean =>
    !mcpServers && !servers && Boolean(fields(entry).command ?? fields(entry).url);
  const top = Object.entries(rest).map(([key, entry]) => [key, isServer(entry) ? entry : null]);
  const all = { ...Object.fromEntries(top), ...fields(servers), ...fields(mcpServers) };
  return Object.keys(all).length > 0 ? { mcpServers: all } : {};
}
