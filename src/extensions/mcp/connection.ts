/**
 * One life of an MCP server, from its start to its end. The protocol has two eras: the older opens
 * with a handshake, and the modern repeats the greeting in every request. Callers see no difference.
 */

import { deadline, sleep } from "../../governance/waits.ts";
import { fields } from "../../schema/loose.ts";
import { isObject, isStringList, type JsonObject, quote } from "../../schema/values.ts";
import { http } from "./http.ts";
import { isHeaderMismatch, META, type Methods, MODERN, Peer, REVISIONS, RpcError } from "./rpc.ts";
import type { ServerSettings } from "./settings.ts";
import { type Link, stdio, type Transport } from "./transports.ts";

/** Each transport has several names in the files that people have. */
const TRANSPORTS = new Map([
  ...["stdio", "local"].map((name) => [name, stdio] as const),
  ...["http", "streamable-http", "streamableHttp"].map((name) => [name, http] as const),
]);
/** An older server on HTTP may leave a method that it does not know unanswered. */
const PROBE_MS = 2_000;
/** A server that asks for more input every time must not keep us for ever. */
const MAX_ROUNDS = 20;
/** The pause before we ask again for notifications whose stream broke. */
const RELISTEN_MS = 5_000;

/** What a server says of itself. */
export interface Hello {
  readonly serverInfo?: JsonObject;
  readonly capabilities: JsonObject;
  readonly instructions?: string;
}

interface Owner extends Pick<Link, "cwd" | "clock" | "mask" | "schemaOf" | "onDeaf"> {
  readonly clientInfo: JsonObject;
  readonly capabilities: JsonObject;
  /** Gets the server's requests and notifications. */
  readonly answer: Methods[string];
  /** Returns the error for the requests that are under way. */
  onEnd(reason: Error): Error;
}

export class Connection {
  readonly #owner: Owner;
  readonly #peer: Peer;
  readonly #transport: Transport;
  readonly #isHttp: boolean;
  readonly #life = new AbortController();
  #revision: string | undefined;

  constructor(settings: ServerSettings, owner: Owner) {
    const { type = settings.url ? "http" : "stdio" } = settings;
    const open = TRANSPORTS.get(type);
    if (!open) throw new Error(`it uses "${type}", and Bridle speaks only "stdio" and "http"`);
    this.#owner = owner;
    this.#isHttp = open === http;
    this.#peer = new Peer((message) => this.#transport.send(message), { "*": owner.answer });
    this.#transport = open(settings, {
      ...owner,
      peer: this.#peer,
      revision: () => this.#revision,
      end: (reason) => {
        if (!this.#life.signal.aborted) void this.close(owner.onEnd(reason));
      },
    });
  }

  /** Whether a tool's arguments may be copied to HTTP headers. */
  get mirrors(): boolean {
    return this.#isHttp && this.#revision === MODERN;
  }

  get ended(): AbortSignal {
    return this.#life.signal;
  }

  /** On stdio the handshake comes first, since an older server may hang or exit at anything else. */
  async open(): Promise<Hello> {
    if (this.#isHttp) {
      const probe = deadline(this.#owner.clock, PROBE_MS);
      const hello = await this.#discover(probe.signal).catch(() => undefined);
      probe.cancel();
      if (hello) return hello;
    }
    return this.#initialize().catch((error) => {
      if (!(error instanceof RpcError)) throw error;
      return this.#discover().catch(() => Promise.reject(error));
    });
  }

  async request(method: string, params: JsonObject, signal?: AbortSignal): Promise<JsonObject> {
    if (this.#revision !== MODERN) return this.#peer.request(method, params, signal);
    const _meta = {
      ...fields(params._meta),
      [`${META}protocolVersion`]: MODERN,
      [`${META}clientCapabilities`]: this.#owner.capabilities,
      [`${META}clientInfo`]: this.#owner.clientInfo,
    };
    let reply = {};
    for (let round = 0; round < MAX_ROUNDS; round++) {
      signal?.throwIfAborted();
      const asking = this.#peer.request(method, { ...params, ...reply, _meta }, signal);
      const { resultType = "complete", ...result } = await asking.catch((error) => {
        // An earlier round has run, so the refusal must not pass for one of the whole call.
        throw round > 0 && isHeaderMismatch(error) ? new Error(error.message) : error;
      });
      if (resultType === "complete") return result;
      if (resultType !== "input_required") {
        throw new Error(`the server's result has the unknown resultType ${quote(resultType)}`);
      }
      const inputResponses = await this.#answers(result.inputRequests, signal ?? this.#life.signal);
      reply = { inputResponses, requestState: result.requestState };
    }
    throw new Error(`the server asked for more input ${MAX_ROUNDS} times in one request`);
  }

  notify(method: string): void {
    if (this.#revision !== MODERN) this.#peer.notify(method);
  }

  close(reason: Error): Promise<void> {
    this.#life.abort();
    this.#peer.end(reason);
    return this.#transport.close();
  }

  async #initialize(): Promise<Hello> {
    const { capabilities, clientInfo } = this.#owner;
    this.#revision = undefined;
    const greeting = { protocolVersion: REVISIONS[0], capabilities, clientInfo };
    const result = await this.request("initialize", greeting);
    this.#revision = REVISIONS.find((revision) => revision === result.protocolVersion);
    if (!this.#revision) throw unspoken(result.protocolVersion);
    this.#peer.notify("notifications/initialized");
    return helloIn(result);
  }

  async #discover(signal?: AbortSignal): Promise<Hello> {
    this.#revision = MODERN;
    const ask = (): Promise<JsonObject> => this.request("server/discover", {}, signal);
    const isOurs = (versions: unknown): boolean =>
      isStringList(versions) && versions.includes(MODERN);
    // A refusal may list the revisions to try instead.
    const result = await ask().catch((error) =>
      isOurs(fields(error.data).supported) ? ask() : Promise.reject(error),
    );
    if (!isOurs(result.supportedVersions)) throw unspoken(result.supportedVersions);
    const hello = helloIn(result);
    void this.#listen(hello);
    return hello;
  }

  /** A modern server announces a change only to a client that has asked to hear of it. */
  async #listen({ capabilities }: Hello): Promise<void> {
    const lists = ["tools", "prompts", "resources"];
    const changing = lists.filter((list) => fields(capabilities[list]).listChanged);
    const notifications = Object.fromEntries(changing.map((list) => [`${list}ListChanged`, true]));
    while (changing.length > 0 && !this.#life.signal.aborted) {
      const ending = await this.request("subscriptions/listen", { notifications }).catch((e) => e);
      if (ending instanceof RpcError) return this.#owner.onDeaf(ending);
      await sleep(this.#owner.clock, RELISTEN_MS, this.#life.signal);
    }
  }

  async #answers(requests: unknown, signal: AbortSignal): Promise<JsonObject | undefined> {
    if (!isObject(requests)) return undefined;
    const answers: [string, unknown][] = [];
    for (const [key, request] of Object.entries(requests)) {
      const { method, params } = fields(request);
      answers.push([key, await this.#owner.answer(fields(params), signal, String(method), key)]);
    }
    return Object.fromEntries(answers);
  }
}

function helloIn({ serverInfo, capabilities, instructions, _meta }: JsonObject): Hello {
  return {
    serverInfo: [serverInfo, fields(_meta)[`${META}serverInfo`]].find(isObject),
    capabilities: fields(capabilities),
    instructions: typeof instructions === "string" ? instructions : undefined,
  };
}

function unspoken(revision: unknown): Error {
  return new Error(`it speaks the revision ${quote(revision)}, which Bridle does not`);
}
