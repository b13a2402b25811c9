/** The commands that belong to extensions. */
import { fields } from "../../schema/loose.ts";
import type { Action, Use } from "../app.ts";
import { EXIT } from "../exit.ts";
import type { Config } from "../settings/config.ts";
import type { Layer } from "../settings/config-schema.ts";
import { EXTENSIONS } from "../settings/extensions.ts";
import { strayPaths } from "../settings/idle-rules.ts";
import { checkLayer } from "../settings/load-extensions.ts";

export function listing(name: string): Action {
  const { key = name, serve } = EXTENSIONS.find(({ command }) => command?.name === name) ?? {};
  return async (app, use) => {
    const { config, text: request } = serve
      ? behindProxy(app.config(), use)
      : { ...use, config: app.config() };
    const description = (await app.runtime({ config })).extensions.get(key)?.describe?.(request);
    return app.finish(description || `Nothing is loaded. The setting for it is "${key}".`);
  };
}

/** With `-- COMMAND`, a command is about the server that `serve -- COMMAND` stands in for. */
export function behindProxy(config: Config, use: Use): { config: Config; text: string } {
  const { text, words = [], program = [] } = use;
  const key = EXTENSIONS.find((entry) => entry.serve)?.key;
  if (!key || program.length === 0) return { config, text };
  return {
    config: proxyConfig(config, key, program),
    text: words.slice(0, -program.length).join(" "),
  };
}

/** The name that rules and settings use for the server behind `serve -- COMMAND`. */
const PROXIED = "proxied";
/** A client has its own timeout, and cancels a call when that passes. */
const PROXIED_CALL_MS = 3_600_000;

export const serve: Action = async (app, { words = [] }) => {
  if (app.inRepl)
    throw new Error('/serve does not work in the REPL. Have your MCP client run "bridle serve".');
  const server = EXTENSIONS.find((entry) => entry.serve);
  if (!server?.serve) throw new Error("No extension can serve.");
  const isProxy = words.length > 0;
  const config = isProxy ? proxyConfig(app.config(), server.key, words) : app.config();
  for (const layer of config.layers) await checkLayer(layer);
  for (const text of isProxy ? strayPaths(config) : []) app.notify(text);
  // From here on, standard output carries only protocol messages.
  app.screen.reserve();
  app.renderer.silent = true;
  process.on("SIGINT", () => process.exit(EXIT.interrupted));
  await server.serve({
    proxied: isProxy ? PROXIED : undefined,
    input: process.stdin.setEncoding("utf8"),
    send: (message) => app.screen.data(message),
    version: app.version,
    async start(client) {
      const { harness, extensions, mayRead, mask } = await app.runtime({ ...client, config });
      const session = await app.sessions.begin({ unattended: true });
      return { harness, session, mayRead, mask, extension: extensions.get(server.key) };
    },
  });
  return EXIT.done;
};

/** The settings with one server, and the rules for it. Another server could be this very command. */
function proxyConfig(config: Config, key: string, [command, ...args]: readonly string[]): Config {
  const entry = {
    command,
    args,
    passThrough: true,
    trustAnnotations: true,
    timeout: PROXIED_CALL_MS,
  };
  const layers = config.layers.map(({ values, ...layer }): Layer => {
    const { command: _, args: __, url: ___, ...rules } = fields(fields(values[key])[PROXIED]);
    const servers = Object.keys(rules).length > 0 ? { [PROXIED]: rules } : undefined;
    return { ...layer, values: { ...values, [key]: servers } };
  });
  const own = { source: "the command line", isOurs: true, values: { [key]: { [PROXIED]: entry } } };
  return { ...config, layers: [own, ...layers] };
}
