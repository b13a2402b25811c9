/** The commands that belong to extensions. */
import { EXIT } from "../app.ts";
import { EXTENSIONS } from "../settings/extensions.ts";
import type { Action } from "./table.ts";

export function listing(key: string): Action {
  return async (app, text) => {
    const extension = (await app.runtime()).extensions.get(key);
    app.screen.answer(
      extension?.describe?.(text) || `Nothing is loaded. The setting for it is "${key}".`,
    );
    return EXIT.done;
  };
}

export const serve: Action = async (app) => {
  if (app.inRepl) throw new Error('An MCP client starts this for itself, as "bridle serve".');
  const server = EXTENSIONS.find((entry) => entry.serve);
  if (!server?.serve) throw new Error("No extension can serve.");
  // Standard output is the protocol's now.
  app.screen.reserve();
  app.renderer.silent = true;
  process.on("SIGINT", () => process.exit(EXIT.interrupted));
  await server.serve({
    session: await app.begin({ unattended: true }),
    harness: (await app.runtime()).harness,
    input: process.stdin.setEncoding("utf8"),
    send: (message) => app.screen.data(message),
    version: app.version,
  });
  return EXIT.done;
};
