/**
 * One MCP server, as a source of tools. They go into the same registry as any other, so there is no
 * MCP code in the pipeline, and no way round it. Whatever the server does costs a notice at most.
 */

import { type Clock, systemClock, within } from "../../kernel/clock.ts";
import { messageOf } from "../../kernel/outcome.ts";
import type { Registry } from "../../kernel/registry.ts";
import { oneAtATime } from "../../platform/queue.ts";
import { fields, items } from "../../schema/loose.ts";
import { type JsonObject, quote } from "../../schema/values.ts";
import type { Host } from "../host.ts";
import { CODES, LONGEST_MESSAGE, Peer, REVISIONS, RpcError } from "./rpc.ts";
import type { ServerSettings } from "./settings.ts";
import { idleSettings, toolFrom } from "./tools.ts";
import { TRANSPORTS, type Transport } from "./transports.ts";

/** After this the session starts without the server, whose tools join when they come. */
const START_MS = 10_000;
/** A server whose cursors go round in a circle must not keep us for ever. */
const MAX_PAGES = 100;

export type Surroundings = Pick<Host, "notify"> &
  Partial<Pick<Host, "places" | "version" | "front">> & { readonly clock?: Clock };

/** What a server says of itself. */
export interface Hello {
  readonly serverInfo?: JsonObject;
  readonly capabilities: JsonObject;
  readonly instructions?: string;
}

export class McpClient {
  readonly name: string;
  status = "starting";
  hello: Hello = { capabilities: {} };
  /** The definitions in force. */
  listed: JsonObject[] = [];
  /** The names of the tools that it has in the registry. */
  registered: string[] = [];
  readonly #settings: ServerSettings;
  readonly #host: Surroundings;
  readonly #peer: Peer;
  #transport: Transport | undefined;
  #registry: Pick<Registry, "register" | "remove"> | undefined;
  /** One listing at a time, so that an old answer cannot overwrite a newer. */
  readonly #inTurn = oneAtATime();
  #isOver = false;

  constructor(name: string, settings: ServerSettings, host: Surroundings) {
    this.name = name;
    this.#settings = settings;
    this.#host = host;
    this.#peer = new Peer((message) => this.#transport?.send(JSON.stringify(message)), {
      "*": async (params, signal, method, id) => {
        if (method === "notifications/tools/list_changed") await this.#listAgain();
        if (id === undefined) return host.front?.notify(name, method, params);
        if (host.front && ["elicitation/create", "roots/list"].includes(method)) {
          return host.front.request(name, method, params, signal);
        }
        throw new RpcError(CODES.method, `There is no method ${method}.`);
      },
    });
  }

  /** Never rejects. */
  async connect(): Promise<void> {
    const { clock = systemClock } = this.#host;
    const patience = Math.min(this.#settings.timeout ?? START_MS, START_MS);
    const connecting = this.#handshake().catch((error) => this.#lose(error));
    if ((await within(clock, patience, undefined, connecting)) !== "timeout") return;
    this.#notice(`has not answered in ${patience / 1000} s. Its tools will join when it does`);
  }

  request(method: string, params: JsonObject, signal?: AbortSignal): Promise<JsonObject> {
    return this.#peer.request(method, params, signal);
  }

  attach(registry: Pick<Registry, "register" | "remove">): void {
    this.#registry = registry;
    this.#register();
  }

  async close(): Promise<void> {
    this.#isOver = true;
    await this.#transport?.close();
  }

  async #handshake(): Promise<void> {
    const { type = this.#settings.url ? "http" : "stdio" } = this.#settings;
    const cwd = this.#host.places?.workspace ?? process.cwd();
    this.#transport = TRANSPORTS.get(type)?.(this.#settings, cwd);
    if (!this.#transport) throw new Error(`it uses "${type}", and Bridle speaks only stdio`);
    this.#listen(this.#transport).catch((error) => this.#lose(error));

    const clientInfo = { name: "bridle", version: this.#host.version ?? "0" };
    const capabilities = this.#host.front?.capabilities ?? {};
    const greeting = { protocolVersion: REVISIONS[0], capabilities, clientInfo };
    const hello = await this.#peer.request("initialize", greeting);
    if (!REVISIONS.some((revision) => revision === hello.protocolVersion)) {
      const revision = quote(hello.protocolVersion);
      throw new Error(`it speaks the revision ${revision}, which Bridle does not`);
    }
    this.hello = { ...hello, capabilities: fields(hello.capabilities) };
    this.#peer.notify("notifications/initialized");
    if (fields(hello.capabilities).tools) await this.#inTurn(() => this.#fetchTools());
    this.status = "connected";
  }

  async #listen({ lines }: Transport): Promise<void> {
    for await (const line of lines) {
      if (line.length > LONGEST_MESSAGE) {
        throw new Error(`it sent a message of over ${LONGEST_MESSAGE} characters`);
      }
      // Many servers print a banner where only messages belong.
      if (/^\s*[{[]\s*["{]/.test(line)) void this.#peer.receive(line);
    }
  }

  #listAgain(): Promise<void> {
    const listing = this.#inTurn(() => this.#fetchTools());
    return listing.catch((error) => this.#notice(`could not list its tools: ${messageOf(error)}`));
  }

  async #fetchTools(): Promise<void> {
    const listed = new Map<unknown, JsonObject>();
    let cursor: unknown;
    for (let pages = 0; pages < MAX_PAGES; pages++) {
      const page = await this.#peer.request("tools/list", { cursor });
      for (const tool of items(page.tools)) listed.set(tool.name, tool);
      cursor = page.nextCursor;
      // An empty string is a cursor like any other.
      if (typeof cursor !== "string") break;
    }
    if (typeof cursor === "string") this.#notice(`is listed only up to page ${MAX_PAGES}`);
    this.listed = [...listed.values()];
    for (const idle of idleSettings(this.#settings, this.listed)) {
      this.#notice(`has ${idle}, which its settings name`);
    }
    this.#register();
  }

  #register(): void {
    const registry = this.#registry;
    if (!registry) return;
    for (const name of this.registered.splice(0)) registry.remove(name);
    const { places } = this.#host;
    const server = { name: this.name, settings: this.#settings, peer: this.#peer, places };
    for (const listed of this.listed) {
      // Such a tool fails on a plain call, which is the only kind that we make.
      if (fields(listed.execution).taskSupport === "required") continue;
      try {
        const tool = toolFrom(listed, server);
        registry.register(tool);
        this.registered.push(tool.name);
      } catch (error) {
        this.#notice(`has a tool that is left out. ${messageOf(error).replace(/\.$/, "")}`);
      }
    }
  }

  #lose(error: unknown): void {
    const cause = messageOf(error);
    this.#peer.end(new Error(`the server "${this.name}" is gone: ${cause}`));
    if (this.#isOver) return;
    this.status = `off: ${cause}`;
    this.#notice(`is left out: ${cause}`);
    this.listed = [];
    this.#register();
    void this.close();
  }

  #notice(text: string): void {
    if (!this.#isOver) this.#host.notify(`The MCP server "${this.name}" ${text}.`);
  }
}
