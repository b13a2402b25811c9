/** The tools of MCP servers, governed like our own. */

import { existsSync, statSync } from "node:fs";
import type { Host, Loaded, Module } from "../host.ts";
import { McpClient, type Surroundings } from "./client.ts";
import { SERVER, type ServerSettings } from "./settings.ts";

type Servers = Readonly<Record<string, ServerSettings>>;

export interface LoadedServers extends Loaded {
  readonly clients: readonly McpClient[];
}

export async function mcp(
  servers: Servers,
  host: Surroundings,
  sources = new Map<string, string>(),
): Promise<LoadedServers> {
  const enabled = Object.entries(servers).filter(([, settings]) => !settings.disabled);
  const clients = enabled.map(([name, settings]) => new McpClient(name, settings, host));
  await Promise.all(clients.map((client) => client.connect()));
  const line = ({ name, registered, status }: McpClient): string =>
    `${name}: ${registered.length} tools, ${status} (${sources.get(name)})`;
  return {
    clients,
    start(harness) {
      for (const client of clients) client.attach(harness.tools);
    },
    async close() {
      await Promise.all(clients.map((client) => client.close()));
    },
    describe: () => clients.map(line).join("\n"),
  };
}

export const { schema, load }: Module<Servers> = {
  // Other programs read `.mcp.json` too, and put keys of their own in its entries.
  schema: (source) => ({
    type: "object",
    additionalProperties: { ...SERVER, additionalProperties: source === ".mcp.json" },
  }),
  load(settings, host) {
    const servers = new Map<string, ServerSettings>();
    const sources = new Map<string, string>();
    const additions: [string, ServerSettings][] = [];
    for (const { value, source } of settings) {
      for (const [name, server] of Object.entries(value)) {
        if (server.command === undefined && server.url === undefined) {
          additions.push([name, server]);
          continue;
        }
        servers.set(name, withProgramFound(server, host));
        sources.set(name, source);
      }
    }
    // An entry that names no program adds rules to the one that does, whichever layer that is in.
    for (const [name, rules] of additions) {
      const whole = servers.get(name);
      const tools = { ...whole?.tools, ...rules.tools };
      if (whole) servers.set(name, { ...whole, ...rules, tools });
      else host.notify(`The MCP server "${name}" is left out: it has no "command".`);
    }
    return mcp(Object.fromEntries(servers), host, sources);
  },
};

/** An evaluation starts a server in a scratch folder, and its script is still in the project. */
function withProgramFound(server: ServerSettings, { places, locate }: Host): ServerSettings {
  if (places.workspace === locate(".")) return server;
  const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();
  const found = (word: unknown): string =>
    isFile(locate(String(word))) ? locate(String(word)) : String(word);
  return {
    ...server,
    command: server.command && found(server.command),
    args: server.args?.map(found),
  };
}
