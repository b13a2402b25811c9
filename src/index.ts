/** `bridle-kernel`: the core, and the parts that need Node. Every name here is kept for good. */

import type { McpServer } from "./extensions/mcp/settings.ts";
import type { Extension } from "./governance/extensions/index.ts";
import type { Places } from "./governance/paths/places.ts";
import type { Masking } from "./governance/secrets/index.ts";
import { createHarness as createCore } from "./harness.ts";
import type { Options as HarnessOptions } from "./kernel/part.ts";
import { bounded } from "./platform/bounded.ts";
import { localMask } from "./platform/environment.ts";
import { localPlaces } from "./platform/places.ts";
import type { Harness } from "./session/assemble.ts";

export { fileJournal } from "./adapters/journal/file.ts";
export type { ModelOptions } from "./adapters/models/endpoint.ts";
export type { Provider } from "./adapters/models/providers.ts";
export { createModel } from "./adapters/models/remote.ts";
export { type BuiltinOptions, builtinTools } from "./adapters/tools/builtin.ts";
export * from "./core.ts";
export type { Match, Retriever } from "./extensions/knowledge/bm25.ts";
export { type KnowledgeOptions, knowledge } from "./extensions/knowledge/knowledge.ts";
export type { Passage } from "./extensions/knowledge/passages.ts";
export { createShortlist, shortlist } from "./extensions/knowledge/shortlist.ts";

export type { McpServer };

/** A server needs the paths that its harness judged, and its mask. That harness is made later. */
const mcpHosts = new WeakMap<Extension, { places: Places } & Masking>();

/** Starts MCP servers, as an extension. Rejects for bad settings. Notices go to standard error. */
export async function mcp(servers: Readonly<Record<string, McpServer>>): Promise<Extension> {
  const { load, verify } = await import("./extensions/mcp/index.ts");
  const given = { source: "mcp()", value: servers };
  verify(given);
  const places = localPlaces();
  const notify = (text: string): void => console.error(host.mask(text));
  const host = { places, notify, mask: localMask(places.workspace) };
  const extension = await load([given], host);
  mcpHosts.set(extension, host);
  return extension;
}

/** The core's harness, on this machine: its files, and the secrets in its environment and env files. */
export function createHarness(
  options: HarnessOptions & { readonly workspace?: string } = {},
): Harness {
  const { workspace, places = localPlaces(workspace), secrets = [] } = options;
  const mask = localMask(places.workspace, secrets);
  for (const extension of options.extensions ?? []) {
    Object.assign(mcpHosts.get(extension) ?? {}, { places, mask });
  }
  const local = { places, mask };
  return createCore({ bounded, ...options, ...local });
}
