/**
 * A harness as an MCP server, in both eras of the protocol. A client's call is one more proposal,
 * and takes the whole pipeline.
 */
import { deadline } from "../../governance/waits.ts";
import { systemClock } from "../../kernel/clock.ts";
import { messageOf } from "../../kernel/outcome.ts";
import { linesOf } from "../../platform/lines.ts";
import { fields, text } from "../../schema/loose.ts";
import { isObject, type JsonObject } from "../../schema/values.ts";
import type { Host, Served, Service } from "../host.ts";
import { type Exchange, exchanges } from "./exchange.ts";
import { Listening } from "./listening.ts";
import { type Offer, ownOffer, proxyOffer } from "./offer.ts";
import { callResult, passed } from "./passing.ts";
import { askClient, markedAsServers } from "./questions.ts";
import { Rounds } from "./rounds.ts";
import { CODES, LONGEST_MESSAGE, META, MODERN, Peer, REVISIONS, RpcError } from "./rpc.ts";

const UNSUPPORTED_REVISION = -32022;
/** The results of these say how long they may be cached. Ours never may, since rules can change. */
const CACHEABLE = /^server\/discover$|\/list$|^resources\/read$/;

/** Resolves at the end of input, once the calls under way have been answered. */
export async function serve(service: Service): Promise<void> {
  const server = new Server(service);
  const underWay = new Set<Promise<void>>();
  for await (const line of linesOf(service.input, LONGEST_MESSAGE)) {
    const answering = server.peer.receive(line).finally(() => underWay.delete(answering));
    underWay.add(answering);
  }
  await Promise.all([server.close(), ...underWay]);
}

type Started = Served & { readonly offer: Offer };

class Server {
  readonly peer: Peer;
  readonly #service: Service;
  readonly #rounds = new Rounds();
  readonly #listening = new Listening(() => this.peer);
  readonly #closed = new AbortController();
  /** The requests under way, the latest last. */
  readonly #open = new Set<Exchange>();
  #capabilities: JsonObject = {};
  #starting: Promise<Started> | undefined;
  #started: Started | undefined;

  constructor(service: Service) {
    this.#service = service;
    this.peer = new Peer(service.send, {
      "*": (params, signal, method, id) =>
        id === undefined
          ? this.#started?.offer.hear?.(method)
          : this.#answer(method, params, signal, id),
    });
  }

  /** Rejects if the harness or the proxied server could not start. */
  async close(): Promise<void> {
    this.peer.end(new Error("the client has gone"));
    this.#closed.abort();
    await this.#start();
    await this.#rounds.close();
  }

  async #answer(
    method: string,
    params: JsonObject,
    signal: AbortSignal,
    id: unknown,
  ): Promise<JsonObject> {
    const meta = fields(params._meta);
    const revision = meta[`${META}protocolVersion`];
    const { progressToken } = meta;
    if (method === "initialize" || revision === undefined) {
      if (method === "initialize") this.#capabilities = fields(params.capabilities);
      const ask: Exchange["ask"] = (...request) => this.peer.request(...request);
      this.#listening.isModern = false;
      return this.#handle(method, params, {
        signal,
        progressToken,
        capabilities: this.#capabilities,
        ask,
      });
    }

    const capabilities = meta[`${META}clientCapabilities`];
    if (revision !== MODERN) {
      const data = { supported: [MODERN], requested: revision };
      throw new RpcError(UNSUPPORTED_REVISION, `Bridle does not speak ${text(revision)}.`, data);
    }
    if (!isObject(capabilities)) throw new RpcError(CODES.params, "clientCapabilities is missing.");
    this.#capabilities = capabilities;
    this.#listening.isModern = true;
    const { requestState: _, inputResponses: __, ...request } = params;
    const result = await (method === "subscriptions/listen"
      ? this.#listen(id, params, signal)
      : this.#rounds.answer(method, params, signal, (round) =>
          this.#handle(method, request, { ...round, progressToken, capabilities }),
        ));
    if (result.resultType === "input_required") return result;
    const caching = CACHEABLE.test(method) && { ttlMs: 0, cacheScope: "private" };
    return { ...result, ...caching, resultType: "complete" };
  }

  async #handle(method: string, params: JsonObject, exchange: Exchange): Promise<JsonObject> {
    const started = await this.#start();
    const { serverInfo, ...hello } = started.offer.hello;
    if (method === "initialize") {
      const protocolVersion = REVISIONS.find((each) => each === params.protocolVersion);
      return { protocolVersion: protocolVersion ?? REVISIONS[0], ...hello, serverInfo };
    }
    if (method === "server/discover" && this.#listening.isModern) {
      return {
        supportedVersions: [MODERN],
        ...hello,
        _meta: { [`${META}serverInfo`]: serverInfo },
      };
    }
    if (method === "tools/list") return { tools: started.offer.tools() };

    const work = (): Promise<JsonObject> =>
      method === "tools/call"
        ? call(started, params, exchange)
        : started.offer.other(method, params, exchange.signal);
    this.#open.add(exchange);
    try {
      return await exchanges.run(exchange, work);
    } catch (error) {
      throw error instanceof RpcError ? maskedError(error, started) : error;
    } finally {
      this.#open.delete(exchange);
    }
  }

  async #listen(id: unknown, params: JsonObject, cancelled: AbortSignal): Promise<JsonObject> {
    const { signal, cancel } = deadline(systemClock, undefined, cancelled, this.#closed.signal);
    const listening = this.#listening.listen(id, params, signal).finally(cancel);
    const { offer } = await this.#start();
    for (const uri of [fields(params.notifications).resourceSubscriptions ?? []].flat()) {
      // A resource that cannot be subscribed to just sends no updates.
      offer.other("resources/subscribe", { uri }, signal).catch(() => {});
    }
    return listening;
  }

  /** Not before the first request, because a server's tools may depend on what the client can do. */
  #start(): Promise<Started> {
    const { start, proxied, version } = this.#service;
    this.#starting ??= start({ ask: askClient, front: this.#front() }).then(async (served) => {
      const offer = proxied ? await proxyOffer(served, proxied) : ownOffer(served, version);
      this.#started = { ...served, offer };
      return this.#started;
    });
    return this.#starting;
  }

  /** The client, as the servers behind us see it. */
  #front(): NonNullable<Host["front"]> {
    const { proxied } = this.#service;
    const { elicitation, roots } = this.#capabilities;
    return {
      capabilities: { elicitation, roots: proxied && roots },
      request: (server, method, params, signal) => {
        const shown = markedAsServers(server, method, this.#passed(params));
        if (!this.#listening.isModern) return this.peer.request(method, shown, signal);
        const exchange = exchanges.getStore() ?? [...this.#open].at(-1);
        return exchange?.ask(method, shown) ?? Promise.reject(new Error("no request is open"));
      },
      notify: (_, method, params) => {
        const isOurs = proxied || /\/(progress|tools\/list_changed)$/.test(method);
        if (isOurs && this.#started) this.#listening.notify(method, this.#passed(params));
      },
    };
  }

  #passed(params: JsonObject): JsonObject {
    return this.#started ? passed(params, this.#started) : params;
  }
}

async function call(started: Started, params: JsonObject, exchange: Exchange): Promise<JsonObject> {
  const { offer, session } = started;
  const name = text(params.name);
  const options = { by: "client", signal: exchange.signal } as const;
  const result = await session.call(name && offer.nameOf(name), params.arguments ?? {}, options);
  if (result.code === "unknown_tool" || result.code === "malformed_call") {
    throw new RpcError(CODES.params, result.output);
  }
  const hasSchema = (): boolean =>
    offer.tools().some((tool) => tool.name === name && tool.outputSchema);
  return { ...offer.resultDefaults, ...callResult(result, exchange, started, hasSchema) };
}

function maskedError(error: RpcError, started: Started): RpcError {
  const { message, data } = passed({ message: messageOf(error), data: error.data }, started);
  return new RpcError(error.code, text(message), data);
}
