/**
 * One MCP server, across its restarts. A server that dies keeps its tools, and the next request
 * starts it again. Only the pipeline repeats a call, and only an idempotent one.
 */

import { join, resolve } from "node:path";
import { Breaker } from "../../kernel/breaker.ts";
import { type Clock, systemClock, until, within } from "../../kernel/clock.ts";
import { messageOf } from "../../kernel/outcome.ts";
import { localMask } from "../../platform/environment.ts";
import { sha256 } from "../../platform/hash.ts";
import { expandHome } from "../../platform/places.ts";
import { fields } from "../../schema/loose.ts";
import { type JsonObject, quote } from "../../schema/values.ts";
import { expandVariables, type Host } from "../host.ts";
import { Catalogue } from "./catalogue.ts";
import { Connection, type Hello } from "./connection.ts";
import { exchanges } from "./exchange.ts";
import { SessionExpired } from "./http.ts";
import { Listing } from "./listing.ts";
import { differing, Pins } from "./pins.ts";
import { CODES, isHeaderMismatch, RpcError } from "./rpc.ts";
import type { ServerSettings } from "./settings.ts";

/** After this the session starts without the server, whose tools join when they come. */
const START_MS = 10_000;
const LIST_CHANGED = "notifications/tools/list_changed";
const SUBSCRIBED = "notifications/subscriptions/acknowledged";

export type Surroundings = Pick<Host, "notify"> &
  Partial<Pick<Host, "places" | "version" | "front" | "mask" | "stateFolder">> & {
    readonly clock?: Clock;
  };

interface Running {
  readonly connection: Connection;
  readonly listing: Listing;
}

export class McpClient {
  readonly name: string;
  readonly tools: Catalogue;
  hello: Hello = { capabilities: {} };
  readonly #settings: ServerSettings;
  readonly #host: Surroundings;
  readonly #cwd: string;
  /** Counts the starts that fail. A call that kills the server counts in its tool's own breaker. */
  readonly #breaker: Breaker;
  #connection: Connection | undefined;
  /** Unset while the server is down. */
  #started: Promise<Running> | undefined;
  /** Why it is down. */
  #cause: string | undefined;
  #isUp = false;
  #isOver = false;

  constructor(name: string, settings: ServerSettings, host: Surroundings) {
    const { command, args = [], url, cwd = "." } = settings;
    this.name = name;
    this.#settings = settings;
    this.#host = host;
    this.#cwd = resolve(host.places?.workspace ?? ".", expandHome(expandVariables(cwd)));
    this.#breaker = new Breaker(host.clock ?? systemClock, { successes: 1 });
    const file = `${sha256(JSON.stringify([name, command, args, url]))}.json`;
    this.tools = new Catalogue({
      name,
      settings,
      peer: this,
      // The library's `mcp()` learns the places only when its harness is made.
      get places() {
        return host.places;
      },
      pins: new Pins(host.stateFolder && join(host.stateFolder("mcp"), file)),
      mirrors: () => this.#connection?.mirrors === true,
      notice: (text) => this.#notice(text),
      onAccept: () => host.front?.notify(name, LIST_CHANGED, {}),
    });
  }

  get status(): string {
    if (this.#isUp) return "connected";
    return this.#cause ? `off: ${this.#cause}` : "starting";
  }

  /** Never rejects. */
  async connect(): Promise<void> {
    const { clock = systemClock } = this.#host;
    const patience = Math.min(this.#settings.timeout ?? START_MS, START_MS);
    const connecting = this.#running().catch(() => this.#notice(`is left out: ${this.#cause}`));
    if ((await within(clock, patience, undefined, connecting)) !== "timeout") return;
    this.#notice(`has not answered in ${patience / 1000} s. Its tools will join when it does`);
  }

  async request(method: string, params: JsonObject, signal?: AbortSignal): Promise<JsonObject> {
    const judged = this.tools.latest(params.name);
    const isCall = method === "tools/call";
    const ready = async (mustList: boolean): Promise<Connection> => {
      const { connection, listing } = await this.#running();
      if (!isCall || !(mustList || listing.isStale)) return connection;
      await listing.refresh();
      // The listing may have found that the session is over.
      return (await this.#running()).connection;
    };
    const send = async (mustList: boolean): Promise<JsonObject> => {
      const connection = await until(signal, ready(mustList));
      if (connection === "aborted") throw new Error("the request was cancelled");
      if (isCall && differing(judged, this.tools.latest(params.name)).length > 0) {
        throw new Error(`the server changed ${quote(params.name)} meanwhile, so it did not run`);
      }
      return connection.value.request(method, params, signal);
    };
    // Only these two refusals show that the server did not run the request.
    return send(false).catch((error) => {
      if (error instanceof SessionExpired) return send(false);
      if (isCall && isHeaderMismatch(error)) return send(true);
      throw error;
    });
  }

  /** A server that is down needs no telling, because it asks afresh when it starts. */
  notify(method: string): void {
    if (this.#isUp) this.#connection?.notify(method);
  }

  async close(): Promise<void> {
    this.#isOver = true;
    await this.#connection?.close(this.#gone("Bridle has closed it"));
  }

  async #running(): Promise<Running> {
    if (this.#started) return this.#started;
    if (this.#isOver) throw this.#gone("Bridle has closed it");
    const report = this.#breaker.admit();
    if (!report)
      throw this.#gone(`it keeps failing to start. Try in ${this.#breaker.secondsLeft} s`);
    this.#cause = undefined;
    // The connection outlives the request that causes a restart, so it must not inherit its context.
    this.#started = exchanges.run(undefined, () => this.#start());
    try {
      const running = await this.#started;
      if (this.#cause) throw this.#gone(this.#cause);
      report("success");
      this.#isUp = true;
      return running;
    } catch (error) {
      report("failure");
      this.#started = undefined;
      this.#cause ??= messageOf(error);
      void this.#connection?.close(this.#gone(messageOf(error)));
      throw error;
    }
  }

  async #start(): Promise<Running> {
    const {
      front,
      version = "0",
      clock = systemClock,
      mask = localMask(process.cwd()),
    } = this.#host;
    const { elicitation, roots } = front?.capabilities ?? {};
    const connection: Connection = new Connection(this.#settings, {
      clock,
      mask,
      cwd: this.#cwd,
      clientInfo: { name: "bridle", version },
      capabilities: { elicitation, roots },
      schemaOf: (name) => this.tools.latest(name).inputSchema,
      answer: (params, signal, method, id) =>
        id === undefined ? this.#hear(listing, method, params) : this.#ask(method, params, signal),
      onDeaf: ({ message }) => this.#notice(`cannot announce its changes: ${message}`),
      onEnd: ({ message }) => {
        if (this.#isUp) {
          this.#isUp = false;
          this.#started = undefined;
          this.#notice(`has stopped, and the next call starts it again: ${message}`);
        }
        this.#cause = message;
        return this.#gone(message);
      },
    });
    const listing = new Listing(connection, {
      clock,
      tools: this.tools,
      notice: (text) => this.#notice(text),
      onChange: () => front?.notify(this.name, LIST_CHANGED, {}),
    });
    this.#connection = connection;
    this.hello = await connection.open();
    if (this.hello.capabilities.tools) await listing.first();
    return { connection, listing };
  }

  async #hear(listing: Listing, method: string, params: JsonObject): Promise<void> {
    if (method === LIST_CHANGED) return listing.changed();
    // A change from before the subscription, or from a gap in it, is never announced.
    const hearsOfTools = method === SUBSCRIBED && fields(params.notifications).toolsListChanged;
    if (hearsOfTools) return listing.refresh();
    // The subscription is ours, and means nothing to the client in front.
    if (!method.includes("/subscriptions/")) this.#host.front?.notify(this.name, method, params);
  }

  #ask(method: string, params: JsonObject, signal: AbortSignal): Promise<JsonObject> {
    const { front } = this.#host;
    const isPassedOn = front && ["elicitation/create", "roots/list"].includes(method);
    if (isPassedOn) return front.request(this.name, method, params, signal);
    throw new RpcError(CODES.method, `Bridle does not answer a server's ${method} here.`);
  }

  #gone(cause: string): Error {
    return new Error(`the server "${this.name}" is gone: ${cause}`);
  }

  #notice(text: string): void {
    if (!this.#isOver) this.#host.notify(`The MCP server "${this.name}" ${text}.`);
  }
}
