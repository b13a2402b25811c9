/**
 * One request of the client that Bridle serves. Between that request and the server behind us lies
 * the whole pipeline, which knows nothing of MCP. So the request travels beside it, in the
 * asynchronous context.
 */
import { AsyncLocalStorage } from "node:async_hooks";
import type { JsonObject } from "../../schema/values.ts";

export interface Exchange {
  /** Fires if the client cancels the request. */
  readonly signal: AbortSignal;
  readonly progressToken?: unknown;
  /** What the client says that it can do. */
  readonly capabilities: JsonObject;
  /** Sends the client a request of ours, in the way that its revision has for that. */
  ask(method: string, params: JsonObject, signal?: AbortSignal): Promise<JsonObject>;
  /** What the server answered to a tool's latest attempt, and the output that was made of it. */
  answered?: { readonly result: JsonObject; readonly output: string; readonly maxOutput: number };
}

export const exchanges = new AsyncLocalStorage<Exchange | undefined>();

/** Lets the server report its progress under the client's own token. */
export function withProgress(params: JsonObject): JsonObject {
  const { progressToken } = exchanges.getStore() ?? {};
  return progressToken === undefined ? params : { ...params, _meta: { progressToken } };
}
