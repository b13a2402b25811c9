/** The tools of MCP servers, governed like our own. */
import { COUNT, LIST, only, RISK, TEXT } from "../../governance/settings.ts";
import type { Loaded, Module } from "../host.ts";
import { McpClient, type Surroundings } from "./client.ts";
import type { ServerSettings } from "./tools.ts";

type Servers = Readonly<Record<string, ServerSettings>>;

export async function mcp(
  servers: Servers,
  host: Surroundings,
  sources = new Map<string, string>(),
): Promise<Loaded> {
  const enabled = Object.entries(servers).filter(([, settings]) => !settings.disabled);
  const clients = enabled.map(([name, settings]) => new McpClient(name, settings, host));
  await Promise.all(clients.map((client) => client.connect()));
  const line = ({ name, registered, status }: McpClient): string =>
    `${name}: ${registered.length} tools, ${status} (${sources.get(name)})`;
  return {
    start(harness) {
      for (const client of clients) client.attach(harness.tools);
    },
    async close() {
      await Promise.all(clients.map((client) => client.close()));
    },
    describe: () => clients.map(line).join("\n"),
  };
}

const SWITCH = { type: "boolean" };
const WORD = { type: ["string", "number", "boolean"] };
const RATE = { ...only({ calls: COUNT, perMs: COUNT }), required: ["calls", "perMs"] };
const TOOL = only({
  risk: RISK,
  idempotent: SWITCH,
  maxConcurrent: COUNT,
  rateLimit: RATE,
  reads: LIST,
  writes: LIST,
  command: TEXT,
});
const SERVER = only({
  ...{ type: TEXT, url: TEXT, headers: {}, command: TEXT, disabled: SWITCH, timeout: COUNT },
  args: { type: "array", items: WORD },
  env: { type: "object", additionalProperties: WORD },
  risk: RISK,
  trustAnnotations: SWITCH,
  tools: { type: "object", additionalProperties: TOOL },
});

export const { schema, load }: Module<Servers> = {
  // Other programs read `.mcp.json` too, and put keys of their own in its entries.
  schema: (source) => ({
    type: "object",
    additionalProperties: { ...SERVER, additionalProperties: source === ".mcp.json" },
  }),
  load(settings, host) {
    const servers = new Map<string, ServerSettings>();
    const sources = new Map<string, string>();
    for (const { value, source } of settings) {
      for (const [name, server] of Object.entries(value)) {
        // An entry that names no program only adds rules to the one that does.
        const isWhole = server.command !== undefined || server.url !== undefined;
        servers.set(name, isWhole ? server : { ...servers.get(name), ...server });
        if (isWhole || !sources.has(name)) sources.set(name, source);
      }
    }
    return mcp(Object.fromEntries(servers), host, sources);
  },
};
