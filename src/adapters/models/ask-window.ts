/** Ollama chooses a window to suit the video memory, and drops what exceeds it. So this asks it. */

import { fields, items, jsonIn } from "../../schema/loose.ts";
import type { JsonObject } from "../../schema/values.ts";
import type { Endpoint } from "./endpoint.ts";
import { bearer } from "./wire.ts";

/** Resolves with `undefined` if the server does not say. Rejects if it cannot be reached. */
export async function askWindow(
  endpoint: Endpoint,
  signal: AbortSignal,
): Promise<number | undefined> {
  const { id, baseUrl } = endpoint;
  const headers = { ...bearer(endpoint), ...endpoint.headers };
  async function ask(path: string, init?: RequestInit): Promise<JsonObject> {
    const url = new URL(baseUrl);
    url.pathname = url.pathname.replace(/(\/v1)?\/?$/, path);
    const response = await fetch(url, { ...init, headers, signal, redirect: "manual" });
    return fields(jsonIn(await response.text()));
  }
  const names = [id, `${id}:latest`].map((name) => name.toLowerCase());
  const entryIn = ({ models }: JsonObject): JsonObject | undefined =>
    items(models).find(({ name }) => names.includes(String(name).toLowerCase()));
  const aboutIt = { method: "POST", body: JSON.stringify({ model: id }) };

  const loaded = await ask("/api/ps");
  if (!loaded.models) return undefined;
  let entry = entryIn(loaded);
  if (!entry) {
    // Only a loaded model has a window. A request with no prompt loads it.
    await ask("/api/generate", aboutIt);
    entry = entryIn(await ask("/api/ps"));
    // A model that runs in the cloud is never listed. It has the whole window that it was made with.
    const shown = entry ? {} : await ask("/api/show", aboutIt);
    if (shown.remote_host || (!entry && /[:-]cloud$/.test(id))) return fullWindow(shown);
  }
  return Number(entry?.context_length) || undefined;
}

function fullWindow({ model_info: info }: JsonObject): number | undefined {
  const found = Object.entries(fields(info)).find(([key]) => /^[^.]*\.context_length$/.test(key));
  return Number(found?.[1]) || undefined;
}
