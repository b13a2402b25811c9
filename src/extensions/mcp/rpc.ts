/**
 * JSON-RPC, a message to a line. In MCP both ends ask and both answer, so one class serves our
 * client and our server. It knows nothing of how the lines travel.
 */

import { onAbort } from "../../kernel/clock.ts";
import { messageOf } from "../../kernel/outcome.ts";
import { fields, jsonIn } from "../../schema/loose.ts";
import { isObject, type JsonObject } from "../../schema/values.ts";

/** The handshake revisions of MCP, the newest first. */
export const REVISIONS = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
/** The revision that has no handshake, and the prefix of its keys in `_meta`. */
export const MODERN = "2026-07-28";
export const META = "io.modelcontextprotocol/";
/** In characters: room for the largest arguments that the gate takes. */
export const LONGEST_MESSAGE = 16_000_000;

export const CODES = {
  parse: -32700,
  request: -32600,
  method: -32601,
  params: -32602,
  internal: -32603,
  headers: -32020,
};

export class RpcError extends Error {
  readonly code: number;
  readonly data: unknown;

  constructor(code: number, message: string, data?: unknown) {
    super(message);
    this.code = code;
    this.data = data;
  }
}

/**
 * By method, for requests and notifications alike, with "*" for all others. The signal fires if a
 * request is cancelled. A notification has no `id`.
 */
export type Methods = Readonly<
  Record<string, (params: JsonObject, signal: AbortSignal, method: string, id: unknown) => unknown>
>;

interface Asked {
  resolve(result: JsonObject): void;
  reject(error: Error): void;
}

export class Peer {
  readonly #send: (message: object) => void;
  readonly #methods: Methods;
  readonly #asked = new Map<unknown, Asked>();
  readonly #answering = new Map<unknown, AbortController>();
  #lastId = 0;
  #ended: Error | undefined;

  constructor(send: (message: object) => void, methods: Methods) {
    this.#send = send;
    this.#methods = {
      ping: () => ({}),
      "notifications/cancelled": ({ requestId }) => this.#answering.get(requestId)?.abort(),
      ...methods,
    };
  }

  request(method: string, params: JsonObject, signal?: AbortSignal): Promise<JsonObject> {
    const id = ++this.#lastId;
    const cancel = (): void => {
      this.notify("notifications/cancelled", { requestId: id });
      this.#asked.get(id)?.reject(new Error("the request was cancelled"));
    };
    const unhook = signal && onAbort(signal, cancel);
    return new Promise<JsonObject>((resolve, reject) => {
      if (this.#ended) throw this.#ended;
      this.#asked.set(id, { resolve, reject });
      this.#send({ jsonrpc: "2.0", id, method, params });
    }).finally(() => {
      unhook?.();
      this.#asked.delete(id);
    });
  }

  notify(method: string, params?: JsonObject): void {
    this.#send({ jsonrpc: "2.0", method, params });
  }

  awaits(id: unknown): boolean {
    return this.#asked.has(id);
  }

  /** Fails one request, unless it has its answer. */
  fail(id: unknown, reason: Error): void {
    this.#asked.get(id)?.reject(reason);
  }

  /** Fails every request that has no answer yet, and all later ones. */
  end(reason: Error): void {
    this.#ended = reason;
    for (const { reject } of this.#asked.values()) reject(reason);
  }

  /** Resolves once the line has been answered, if it needs an answer. Never rejects. */
  async receive(line: string): Promise<void> {
    if (line.trim() === "") return;
    const message = jsonIn(line.trim());
    if (message === undefined) {
      return this.#send(failure(null, CODES.parse, "That is not JSON, or is too long."));
    }
    const batch = Array.isArray(message) && message.length > 0 ? message : undefined;
    const answers = await Promise.all((batch ?? [message]).map((one) => this.#handle(fields(one))));
    const [first, ...more] = answers.filter((answer) => answer !== undefined);
    if (first) this.#send(batch ? [first, ...more] : first);
  }

  /** Gives the answer, if the message needs one. */
  async #handle({ id, method, params, result, error }: JsonObject): Promise<object | undefined> {
    if (method === undefined && (result !== undefined || error !== undefined)) {
      const asked = this.#asked.get(id);
      this.#asked.delete(id);
      if (isObject(error)) asked?.reject(errorFrom(error));
      else asked?.resolve(fields(result));
      return undefined;
    }
    const hasId = typeof id === "string" || typeof id === "number";
    if (typeof method !== "string" || (id !== undefined && !hasId)) {
      return failure(hasId ? id : null, CODES.request, "That is not a request.");
    }
    const answer = await this.#answer(id, method, fields(params));
    return hasId ? answer : undefined;
  }

  /** Gives nothing for a request that was cancelled meanwhile. */
  async #answer(id: unknown, method: string, params: JsonObject): Promise<object | undefined> {
    const handler = this.#methods[Object.hasOwn(this.#methods, method) ? method : "*"];
    if (!handler) return failure(id, CODES.method, `There is no method ${method}.`);
    const cancel = new AbortController();
    if (id !== undefined) this.#answering.set(id, cancel);
    try {
      const result = (await handler(params, cancel.signal, method, id)) ?? {};
      return cancel.signal.aborted ? undefined : { jsonrpc: "2.0", id, result };
    } catch (error) {
      const { code = CODES.internal, data } = error instanceof RpcError ? error : {};
      return failure(id, code, messageOf(error), data);
    } finally {
      this.#answering.delete(id);
    }
  }
}

export function errorFrom(error: JsonObject): RpcError {
  return new RpcError(
    typeof error.code === "number" ? error.code : 0,
    messageOf(error),
    error.data,
  );
}

/** Whether the server refused a request, before it ran, because its headers and body disagree. */
export function isHeaderMismatch(error: unknown): error is RpcError {
  return error instanceof RpcError && error.code === CODES.headers;
}

function failure(id: unknown, code: number, message: string, data?: unknown): object {
  return { jsonrpc: "2.0", id, error: { code, message, ...(data !== undefined && { data }) } };
}
