/** Ollama chooses a window to suit the video memory, and drops what exceeds it. So this asks it. */

import { fields, items, jsonIn } from "../../schema/loose.ts";
import type { Endpoint } from "./endpoint.ts";
import { bearer } from "./wire.ts";

/** Resolves with `undefined` if the server does not say. Rejects if it cannot be reached. */
export async function askWindow(
  endpoint: Endpoint,
  signal: AbortSignal,
): Promise<number | undefined> {
  const { id, baseUrl } = endpoint;
  const headers = { ...bearer(endpoint), ...endpoint.headers };
  async function ask(path: string, init?: RequestInit): Promise<unknown> {
    const url = new URL(baseUrl);
    url.pathname = url.pathname.replace(/(\/v1)?\/?$/, path);
    const response = await fetch(url, { ...init, headers, signal, redirect: "manual" });
    return fields(jsonIn(await response.text())).models;
  }
  const names = [id, `${id}:latest`].map((name) => name.toLowerCase());
  function windowIn(models: unknown): number | undefined {
    const model = items(models).find(({ name }) => names.includes(String(name).toLowerCase()));
    return Number(model?.context_length) || undefined;
  }

  const loaded = await ask("/api/ps");
  if (windowIn(loaded) || !loaded) return windowIn(loaded);
  // Only a loaded model has a window. A request with no prompt loads it.
  await ask("/api/generate", { method: "POST", body: JSON.stringify({ model: id }) });
  return windowIn(await ask("/api/ps"));
}
