/**
 * Streamable HTTP. Each message is a POST, and the answer is one JSON body or a stream of events.
 * A call that fails here fails alone, and is never sent twice.
 */

import { SseParser } from "../../adapters/models/sse.ts";
import { sleep } from "../../governance/waits.ts";
import { systemClock } from "../../kernel/clock.ts";
import { fields, jsonIn } from "../../schema/loose.ts";
import { isObject, type JsonObject } from "../../schema/values.ts";
import { expandVariables } from "../host.ts";
import { discard, fetchWithinOrigin, withRetries } from "./fetching.ts";
import { mirrored } from "./headers.ts";
import { CODES, errorFrom, LONGEST_MESSAGE, MODERN, RpcError } from "./rpc.ts";
import type { ServerSettings } from "./settings.ts";
import { type Link, SHUTDOWN_MS, TOO_LONG, type Transport } from "./transports.ts";

/** The pause before a stream is resumed, unless the server names another. */
const RESUME_MS = 1_000;
/** How long a request that met an expired session waits for the answers to the others. */
const EXPIRY = { mostMs: 1_000, pollMs: 10 };
const NO_OAUTH = 'Bridle has no OAuth, so give it a token in "headers"';
const NO_REDIRECT = 'Bridle follows only a 307 or 308 within the origin, so check its "url"';
const PING = { jsonrpc: "2.0", id: "ping", method: "ping" };

/** The server has forgotten our session, so it did not act on the request. */
export class SessionExpired extends Error {}

export function http({ url = "", headers = {} }: ServerSettings, link: Link): Transport {
  const address = expandVariables(url);
  if (!/^https?:\/\/[^/@]+(\/|$)/i.test(address)) {
    throw new Error('its "url" must begin with http:// or https://, and hold no password');
  }
  const { peer, clock } = link;
  const underWay = new Map<unknown, AbortController>();
  const expired: unknown[] = [];
  const life = new AbortController();
  let session: string | null = null;
  /** No request may overtake the end of the handshake. */
  let greeted: Promise<unknown> = Promise.resolve();

  async function ask(
    method: string,
    more: JsonObject,
    signal: AbortSignal,
    body?: string,
  ): Promise<Response> {
    const all = new Headers();
    for (const [name, value] of Object.entries(headers)) all.set(name, expandVariables(`${value}`));
    const ours = { "mcp-session-id": session, "mcp-protocol-version": link.revision(), ...more };
    for (const [name, value] of Object.entries(ours))
      if (typeof value === "string") all.set(name, value);
    return fetchWithinOrigin(address, { method, headers: all, body, signal });
  }

  function post(message: JsonObject, signal: AbortSignal): Promise<Response> {
    const more = {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      ...(link.revision() === MODERN && mirrored(message, link.schemaOf)),
    };
    return ask("POST", more, signal, JSON.stringify(message));
  }

  /** Reads events while they are wanted. With no `first`, it opens the stream of notifications. */
  async function follow(
    isWanted: () => boolean,
    signal: AbortSignal,
    first?: Response,
  ): Promise<void> {
    const place = { lastId: undefined as string | undefined, retryMs: RESUME_MS };
    const open = (): Promise<Response> =>
      ask("GET", { accept: "text/event-stream", "last-event-id": place.lastId }, signal);
    const get = (): Promise<Response> => withRetries(open, clock, signal);
    for (let response = first ?? (await get()); isStream(response); response = await get()) {
      const parser = new SseParser();
      let size = 0;
      for await (const chunk of chunksOf(response)) {
        const events = parser.push(chunk);
        size = events.length > 0 ? 0 : size + chunk.length;
        if (size > LONGEST_MESSAGE) throw new Error(TOO_LONG);
        for (const { event, data } of events) if (event === "message") void peer.receive(data);
        if (!isWanted()) return;
      }
      place.lastId = parser.lastId ?? place.lastId;
      place.retryMs = parser.retryMs ?? place.retryMs;
      if (first && (!place.lastId || link.revision() === MODERN)) return;
      await sleep(clock, place.retryMs, signal);
    }
  }

  async function request(message: JsonObject, signal: AbortSignal): Promise<void> {
    await greeted;
    const hasSession = session !== null;
    const send = (): Promise<Response> => post(message, signal);
    const onlyListens = message.method === "subscriptions/listen";
    const response = await (onlyListens ? withRetries(send, clock, signal) : send());
    if (message.method === "initialize") session = response.headers.get("mcp-session-id");
    if (isStream(response)) return follow(() => peer.awaits(message.id), signal, response);
    let body = "";
    for await (const chunk of chunksOf(response)) {
      body += chunk;
      if (body.length > LONGEST_MESSAGE) throw new Error(TOO_LONG);
    }
    const json = jsonIn(body);
    if (response.ok) return json === undefined ? undefined : peer.receive(body);
    if (hasSession && response.status === 404) throw new SessionExpired("it has ended our session");
    const refusal = refusalIn(response, json);
    // Some servers say 400 for a lost session. That is no proof that the call did not run.
    if (hasSession && response.status === 400 && (await refusesPing(signal))) link.end(refusal);
    throw refusal;
  }

  async function refusesPing(signal: AbortSignal): Promise<boolean> {
    const response = await post(PING, signal).catch(() => undefined);
    if (response) discard(response);
    return response?.status === 400;
  }

  async function settle(message: JsonObject): Promise<void> {
    const cancel = new AbortController();
    underWay.set(message.id, cancel);
    const failure = await request(message, cancel.signal).then(
      () => new Error("its answer ended without a result"),
      (error) => error,
    );
    underWay.delete(message.id);
    if (!(failure instanceof SessionExpired)) return peer.fail(message.id, failure);
    // The other requests are about to get the same answer, which shows that they did not run either.
    expired.push(message.id);
    for (let ms = 0; underWay.size > 0 && ms < EXPIRY.mostMs; ms += EXPIRY.pollMs) {
      await sleep(systemClock, EXPIRY.pollMs, life.signal);
    }
    for (const id of expired.splice(0)) peer.fail(id, failure);
    link.end(new Error(failure.message));
  }

  return {
    send(given) {
      const message = given as JsonObject;
      if (message.method && message.id !== undefined) return void settle(message);
      if (message.method === "notifications/cancelled") {
        underWay.get(fields(message.params).requestId)?.abort();
        // In the modern era, closing the stream is the cancellation.
        if (link.revision() === MODERN) return;
      }
      // Nobody waits for these, so a failure shows in the next request.
      const sent = post(message, life.signal).then(discard, () => {});
      if (message.method !== "notifications/initialized") return;
      greeted = sent;
      sent
        .then(() => follow(() => true, life.signal))
        .catch((error) => {
          if (error instanceof RpcError) link.onDeaf(error);
        });
    },
    async close() {
      for (const each of [life, ...underWay.values()]) each.abort();
      if (session) await ask("DELETE", {}, AbortSignal.timeout(SHUTDOWN_MS)).catch(() => {});
    },
  };
}

function refusalIn({ status }: Response, json: unknown): RpcError {
  const { error } = fields(json);
  const answered = `it answered HTTP ${status}`;
  if (status === 401) return new RpcError(CODES.internal, `${answered}. ${NO_OAUTH}`);
  if (status < 400) return new RpcError(CODES.internal, `${answered}. ${NO_REDIRECT}`);
  return isObject(error) ? errorFrom(error) : new RpcError(CODES.internal, answered);
}

function isStream({ ok, headers }: Response): boolean {
  return ok && /^text\/event-stream/i.test(headers.get("content-type") ?? "");
}

async function* chunksOf({ body }: Response): AsyncGenerator<string> {
  try {
    if (body) yield* body.pipeThrough(new TextDecoderStream());
  } catch {
    // A stream that breaks is handled like one that ends early.
  }
}
