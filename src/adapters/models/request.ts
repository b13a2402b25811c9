/**
 * One request to a model server, from the first byte to a whole turn or a classified error. Half a
 * turn is never returned, so the calls of a broken stream cannot run.
 */
import { type Clock, within } from "../../kernel/clock.ts";
import { ModelError, type ModelInput, type Turn } from "../../kernel/loop/model.ts";
import { whyUnreachable } from "../../platform/network.ts";
import { fields, items, jsonIn } from "../../schema/loose.ts";
import type { JsonObject } from "../../schema/values.ts";
import { anthropic } from "./anthropic.ts";
import { askWindow } from "./ask-window.ts";
import { chat } from "./chat.ts";
import type { Endpoint } from "./endpoint.ts";
import { classify, SAID_NOTHING } from "./errors.ts";
import { portable } from "./portable.ts";
import { responses } from "./responses.ts";
import { SseParser } from "./sse.ts";
import { DONE, type Stream } from "./wire.ts";

const WIRES = { chat, anthropic, responses };

/** A model may think in silence for minutes. This is just short of when `fetch` itself gives up. */
const IDLE_TIMEOUT_MS = 290_000;
/** A queue may send keep-alives for this many idle timeouts. After that, the stream is dead. */
const KEPT_ALIVE_TIMEOUTS = 5;
/** In bytes. The longest real turn, with all its framing, is a fraction of this. */
const LARGEST_RESPONSE = 100_000_000;

interface Exchange extends Pick<Stream, "onDelta"> {
  readonly endpoint: Endpoint;
  readonly clock: Clock;
  readonly signal?: AbortSignal;
}

/** Rejects with a `ModelError`, which never holds the key. */
export async function request(input: ModelInput, exchange: Exchange): Promise<Turn> {
  const { endpoint } = exchange;
  const connection = new AbortController();
  const legal = portable(input, endpoint);
  try {
    return legal.withOurNames(await send(legal.input, exchange, connection.signal));
  } catch (thrown) {
    const error = thrown instanceof ModelError ? thrown : unreachable(endpoint, thrown);
    for (const field of ["message", "stack"] as const) {
      if (endpoint.key) error[field] = String(error[field]).replaceAll(endpoint.key, "[masked]");
    }
    throw error;
  } finally {
    connection.abort();
  }
}

function unreachable({ name, baseUrl }: Endpoint, thrown: unknown): ModelError {
  const problem = `${name} could not be reached at ${baseUrl.split("?")[0]}`;
  return new ModelError("transient", `${problem}: ${whyUnreachable(thrown, baseUrl)}`);
}

async function send(input: ModelInput, exchange: Exchange, signal: AbortSignal): Promise<Turn> {
  const { endpoint, onDelta } = exchange;
  const wire = WIRES[endpoint.wire ?? "chat"];
  const url = new URL(endpoint.baseUrl);
  // People give Anthropic's address both with its /v1 and without.
  url.pathname = (url.pathname.replace(/\/$/, "") + wire.path).replace("/v1/v1/", "/v1/");
  const sending = fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", ...wire.headers(endpoint), ...endpoint.headers },
    body: JSON.stringify(wire.body(input, endpoint), wellFormed),
    // A redirect would carry the key to an address that the user never named.
    redirect: "manual",
    signal,
  });
  const events = eventsOf(await patiently(sending, exchange), exchange);
  const turn = await wire.read({ events, onDelta }, input);
  if (turn) return turn;
  throw new ModelError("transient", `${endpoint.name} broke off before its turn was complete.`);
}

/** Resolves with the window that the server tells, or else the row's. Rejects if it is down. */
export async function windowOf(exchange: Exchange): Promise<number | undefined> {
  const connection = new AbortController();
  const asking = askWindow(exchange.endpoint, connection.signal);
  const told = await patiently(asking, exchange).finally(() => connection.abort());
  return told ?? exchange.endpoint.contextWindow;
}

/** Throws if the server reports an error, in its status or in an event. */
async function* eventsOf(response: Response, exchange: Exchange): AsyncGenerator<JsonObject> {
  const { endpoint, clock } = exchange;
  const { status, headers } = response;
  const failure = (body: string): ModelError =>
    classify(endpoint.name, { status, headers, body }, clock.now());

  const parser = new SseParser();
  let whole = "";
  let isStream: boolean | undefined;
  const patienceMs = (endpoint.idleTimeoutMs ?? IDLE_TIMEOUT_MS) * KEPT_ALIVE_TIMEOUTS;
  let news = { data: "", at: clock.now() };
  for await (const chunk of chunksOf(response, exchange)) {
    if (clock.now() - news.at > patienceMs) {
      const problem = `sent nothing but keep-alives for ${patienceMs / 1000} s`;
      throw new ModelError("transient", `${endpoint.name} ${problem}.`);
    }
    // The content type cannot be relied on, but no event stream begins like JSON or HTML.
    if (chunk.trim() !== "") isStream ??= response.ok && !/^\s*[{[<]/.test(chunk);
    if (!isStream) whole += chunk;
    if (isStream === false) continue;
    for (const { event, data } of parser.push(chunk)) {
      if (data.trim() === "[DONE]") return yield DONE;
      if (data.trim() === "" || event === "ping") continue;
      if (data !== news.data) news = { data, at: clock.now() };
      yield parseEvent(event, data, failure);
    }
  }
  if (!response.ok) throw failure(whole);
  if (isStream === undefined) throw new ModelError("transient", `${endpoint.name} ${SAID_NOTHING}`);
  if (!isStream) yield* [parseEvent("message", whole, failure), DONE];
}

function parseEvent(name: string, data: string, failure: (body: string) => Error): JsonObject {
  const json = jsonIn(data);
  if (json === undefined) throw failure(data);
  const event = fields([json].flat()[0]);
  const error = event.error ?? fields(event.response).error ?? items(event.choices)[0]?.error;
  if (error) throw failure(JSON.stringify({ error }));
  if ([name, event.type, event.object].includes("error")) throw failure(data);
  return event;
}

/** Ends quietly if the connection is cut: whether the turn is whole is for the reader to say. */
async function* chunksOf(response: Response, exchange: Exchange): AsyncGenerator<string> {
  const stream = response.body?.getReader();
  const decoder = new TextDecoder();
  for (let length = 0; stream; ) {
    const reading = stream.read().catch(() => ({ value: undefined }));
    const { value } = await patiently<{ value?: Uint8Array }>(reading, exchange);
    if (!value) return;
    length += value.length;
    if (length > LARGEST_RESPONSE) {
      throw new ModelError("bad_request", `${exchange.endpoint.name} sent an endless answer.`);
    }
    yield decoder.decode(value, { stream: true });
  }
}

async function patiently<T>(work: Promise<T>, { clock, endpoint, signal }: Exchange): Promise<T> {
  const { name, idleTimeoutMs = IDLE_TIMEOUT_MS } = endpoint;
  const waited = await within(clock, idleTimeoutMs, signal, work);
  if (typeof waited !== "string") return waited.value;
  const what =
    waited === "timeout" ? `sent nothing for ${idleTimeoutMs / 1000} s` : "was interrupted";
  throw new ModelError("transient", `${name} ${what}.`);
}

/** Half of a surrogate pair anywhere in a request is a 400. */
function wellFormed(_: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed() : value;
}
