/** The tools of MCP servers, governed like our own. */

import { advise } from "../../kernel/advice.ts";
import { revealed } from "../../kernel/text.ts";
import { isFile } from "../../platform/stat.ts";
import type { Schema } from "../../schema/check.ts";
import { compileSchema } from "../../schema/compile.ts";
import type { Given, Host, Loaded } from "../host.ts";
import { McpClient, type Surroundings } from "./client.ts";
import { type McpServer, SERVER, type ServerSettings, settingsFrom } from "./settings.ts";

type Servers = Readonly<Record<string, ServerSettings>>;
/** `null` stands for a key at the top of `.mcp.json` that is not a server. */
type Entries = Readonly<Record<string, McpServer | null>>;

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
  const line = ({ name, tools, status }: McpClient): string =>
    `${name}: ${tools.size} tools, ${status} (${sources.get(name)})`;
  return {
    clients,
    start(harness) {
      for (const client of clients) client.tools.attach(harness.tools);
    },
    async close() {
      await Promise.all(clients.map((client) => client.close()));
    },
    describe(text) {
      if (text !== "") return revealed(accept(clients, text));
      const changes = clients.flatMap((client) => client.tools.changes);
      const shown = changes.map(({ tool, difference }) => `${tool} has changed:\n${difference}`);
      return revealed([...clients.map(line), ...shown].join("\n"));
    },
  };
}

function accept(clients: readonly McpClient[], text: string): string {
  const [verb, name, ...extra] = text.split(/\s+/);
  if (verb !== "accept" || extra.length > 0) throw new Error("Usage: mcp [accept [SERVER | TOOL]]");
  const changes = clients.flatMap((client) =>
    client.tools.changes.filter(({ tool }) => [undefined, client.name, tool].includes(name)),
  );
  if (changes.length === 0) throw new Error('There is no such change. "mcp" lists the changes.');
  for (const change of changes) change.accept();
  return changes.map(({ tool, difference }) => `Accepted for ${tool}:\n${difference}`).join("\n");
}

export function schema(source: string): Schema {
  // Other programs read `.mcp.json` too, and put keys of their own in it.
  const shared = { ...SERVER, type: ["object", "null"], additionalProperties: true };
  return { type: "object", additionalProperties: source === ".mcp.json" ? shared : SERVER };
}

/** For entries that do not stand under "mcpServers" in a file, where the schema is applied. */
export function verify({ value, source }: Given<Entries>): void {
  const given: unknown = JSON.parse(JSON.stringify(value ?? null));
  const issues = compileSchema(schema(source))(given);
  if (issues.length > 0) throw new Error(`${source}: ${advise(issues, given)}`);
}

export function load(
  settings: readonly Given<Entries>[],
  host: Surroundings & Partial<Pick<Host, "locate">>,
): Promise<LoadedServers> {
  const servers = new Map<string, ServerSettings>();
  const sources = new Map<string, string>();
  const additions: [string, ServerSettings][] = [];
  for (const { value, source } of settings) {
    for (const [name, entry] of Object.entries(value)) {
      if (!entry) {
        host.notify(`${source} has the key "${name}", which Bridle does not know and ignores.`);
        continue;
      }
      const server = settingsFrom(entry, source === ".mcp.json", (text) =>
        host.notify(`The MCP server "${name}" ${text}.`),
      );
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
    const tools = { ...whole?.tools };
    for (const [tool, facts] of Object.entries(rules.tools ?? {})) {
      tools[tool] = { ...tools[tool], ...facts };
    }
    const disabledTools = [whole, rules].flatMap((each) => each?.disabledTools ?? []);
    if (whole) servers.set(name, { ...whole, ...rules, tools, disabledTools });
    else host.notify(`The MCP server "${name}" is left out: it has no "command" or "url".`);
  }
  return mcp(Object.fromEntries(servers), host, sources);
}

/** An evaluation starts a server in a scratch folder, and its script is still in the project. */
function withProgramFound(
  server: ServerSettings,
  { places, locate }: Partial<Host>,
): ServerSettings {
  if (!locate || places?.workspace === locate(".")) return server;
  const found = (word: unknown): string =>
    isFile(locate(String(word))) ? locate(String(word)) : String(word);
  return {
    ...server,
    command: server.command && found(server.command),
    args: server.args?.map(found),
  };
}
