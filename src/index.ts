/** `bridle-kernel`: the core, and the parts that need Node. Every name here is kept for good. */

import type { Harness, HarnessOptions } from "./api.ts";
import { createHarness as createCore } from "./harness.ts";
import { bounded } from "./platform/bounded.ts";
import { secretsIn } from "./platform/environment.ts";
import { localPlaces } from "./platform/places.ts";

export * from "./core.ts";
export { fileJournal } from "./journal/file.ts";
export type { Retriever } from "./knowledge/bm25.ts";
export { type KnowledgeOptions, knowledge } from "./knowledge/knowledge.ts";
export type { Passage } from "./knowledge/passages.ts";
export { createShortlist, shortlist } from "./knowledge/shortlist.ts";
export type { ModelOptions } from "./models/endpoint.ts";
export { createModel } from "./models/remote.ts";
export { builtinTools } from "./tools/builtin.ts";

/** The core's harness, on this machine: its files, and the secrets in its environment. */
export function createHarness(
  options: HarnessOptions & { readonly workspace?: string } = {},
): Harness {
  const { workspace, places = localPlaces(workspace), secrets = [] } = options;
  return createCore({
    bounded,
    ...options,
    places,
    secrets: [...secretsIn(process.env), ...secrets],
  });
}
