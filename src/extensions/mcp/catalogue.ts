/**
 * Keeps the registry in step with what one MCP server lists. Its tools go into the same registry as
 * any other, so there is no MCP code in the pipeline, and no way round it.
 */
import { messageOf } from "../../kernel/outcome.ts";
import type { Registry } from "../../kernel/registry.ts";
import type { Tool } from "../../kernel/tool.ts";
import { fields, text } from "../../schema/loose.ts";
import { canonical, type JsonObject } from "../../schema/values.ts";
import { checkHeaders } from "./headers.ts";
import type { Pins } from "./pins.ts";
import { isOffered } from "./settings.ts";
import { idleSettings, type Server, toolFrom, toolName } from "./tools.ts";

interface Owner extends Server {
  readonly pins: Pins;
  /** Whether arguments are copied to HTTP headers. */
  mirrors(): boolean;
  /** `text` continues a sentence about the server. */
  notice(text: string): void;
  onAccept(): void;
}

export class Catalogue {
  readonly #owner: Owner;
  readonly #pins: Pins;
  #registry: Pick<Registry, "register" | "remove"> | undefined;
  /** The server's latest definitions, by name. */
  #latest = new Map<unknown, JsonObject>();
  /** Our name for each definition that is registered. One that was left out has none. */
  readonly #names = new Map<string, string | undefined>();
  /** A list may be fetched before every call, so each notice is given once. */
  readonly #reported = new Set<string>();

  constructor(owner: Owner) {
    this.#owner = owner;
    this.#pins = owner.pins;
  }

  /** The definitions in force. */
  get listed(): JsonObject[] {
    return [...this.#latest.values()].map((tool) => this.#pins.inForce(tool));
  }

  /** How many tools it has in the registry. */
  get size(): number {
    return [...this.#names.values()].filter(Boolean).length;
  }

  /** The changes that the user has not accepted. */
  get changes(): { tool: string; difference: string; accept(): void }[] {
    const changed = [...this.#latest.values()].filter((now) => this.#pins.changed(now).length > 0);
    return changed.map((now) => ({
      tool: toolName(this.#owner.name, text(now.name)),
      difference: this.#pins.difference(now),
      accept: () => this.#accept(now),
    }));
  }

  /** The server's latest definition of a tool, accepted or not. */
  latest(name: unknown): JsonObject {
    return this.#latest.get(name) ?? {};
  }

  attach(registry: Pick<Registry, "register" | "remove">): void {
    this.#registry = registry;
    this.#register();
  }

  /** Takes the server's whole list. Throws if the pins cannot be read or stored. */
  update(listed: readonly JsonObject[]): void {
    const { settings, notice } = this.#owner;
    for (const idle of idleSettings(settings, listed)) {
      if (!this.#reported.has(idle)) notice(`has ${idle}, which its settings name`);
      this.#reported.add(idle);
    }
    const offered = listed.filter(({ name }) => isOffered(String(name), settings));
    this.#pins.see(offered);
    this.#latest = new Map(offered.map((tool) => [tool.name, tool]));
    this.#register();
  }

  #register(): void {
    const registry = this.#registry;
    if (!registry) return;
    // A call is refused if its tool is replaced while it waits, so an unchanged tool stays.
    const keyOf = (now: JsonObject): string => canonical([now, this.#pins.changed(now)]);
    const wanted = new Map([...this.#latest.values()].map((now) => [keyOf(now), now]));
    for (const [key, name] of this.#names) {
      if (wanted.has(key)) continue;
      if (name) registry.remove(name);
      this.#names.delete(key);
    }
    for (const [key, now] of wanted) {
      // Such a tool fails on a plain call, which is the only kind that we make.
      if (this.#names.has(key) || fields(now.execution).taskSupport === "required") continue;
      try {
        const tool = this.#toolFor(now);
        registry.register(tool);
        this.#names.set(key, tool.name);
      } catch (error) {
        this.#names.set(key, undefined);
        this.#owner.notice(`has a tool that is left out. ${messageOf(error).replace(/\.$/, "")}`);
      }
    }
  }

  #toolFor(now: JsonObject): Tool {
    const { mirrors, notice, settings } = this.#owner;
    if (mirrors()) checkHeaders(now);
    // A changed tool runs only once it is accepted, so its result has the new shape.
    const { outputSchema } = now;
    const tool = toolFrom({ ...this.#pins.inForce(now), outputSchema }, this.#owner);
    const changed = this.#pins.changed(now).join(" and ");
    if (!changed) return tool;
    // The proxy has no REPL, and its server is in no settings file.
    const [show, accept] = settings.passThrough
      ? ["bridle mcp -- COMMAND", "bridle mcp accept -- COMMAND"]
      : ["mcp", "mcp accept"];
    const wayOut = `"${show}" shows the difference, and "${accept}" accepts it`;
    notice(`has changed the ${changed} of ${tool.name}, which now asks. ${wayOut}`);
    return this.#pins.asking(tool, now, wayOut, () => this.#accept(now));
  }

  #accept(now: JsonObject): void {
    this.#pins.accept(now);
    this.#register();
    this.#owner.onAccept();
  }
}
