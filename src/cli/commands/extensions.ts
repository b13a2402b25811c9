/** The commands that belong to extensions. */
import type { Action } from "../app.ts";
import { EXIT } from "../exit.ts";
import { EXTENSIONS } from "../settings/extensions.ts";

export function listing(name: string): Action {
  const key = EXTENSIONS.find(({ command }) => command?.name === name)?.key ?? name;
  return async (app, { text }) => {
    const description = (await app.runtime()).extensions.get(key)?.describe?.(text);
    return app.finish(description || `Nothing is loaded. The setting for it is "${key}".`);
  };
}

export const serve: Action = async (app) => {
  if (app.inRepl) throw new Error('An MCP client starts this for itself, as "bridle serve".');
  const server = EXTENSIONS.find((entry) => entry.serve);
  if (!server?.serve) throw new Error("No extension can serve.");
  // From here on, standard output carries only protocol messages.
  app.screen.reserve();
  app.renderer.silent = true;
  process.on("SIGINT", () => process.exit(EXIT.interrupted));
  await server.serve({
    session: await app.sessions.begin({ unattended: true }),
    harness: (await app.runtime()).harness,
    input: process.stdin.setEncoding("utf8"),
    send: (message) => app.screen.data(message),
    version: app.version,
  });
  return EXIT.done;
};
