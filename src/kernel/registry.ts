/**
 * Holds the tools by name. A `Map`, because in a plain object "constructor" would be a tool; and a
 * duplicate throws, because a silent replacement would run code that nobody meant to call.
 */
import type { Tool } from "./tool.ts";

export class Registry {
  readonly #tools = new Map<string, Tool>();
  readonly #disabled = new Set<string>();
  readonly #vet: ((tool: Tool) => void) | undefined;
  #listed: readonly Tool[] | undefined;

  /** `vet` sees each tool as it is registered, and may throw to keep it out. */
  constructor(tools: readonly Tool[] = [], vet?: (tool: Tool) => void) {
    this.#vet = vet;
    for (const tool of tools) this.register(tool);
  }

  register(tool: Tool): void {
    if (typeof tool?.name !== "string" || !/^[^\s{}]+$/.test(tool.name)) {
      const name = JSON.stringify(tool?.name);
      throw new Error(`A tool needs a name without spaces or braces, and ${name} is not one.`);
    }
    if (this.#tools.has(tool.name)) {
      throw new Error(`Two tools are named "${tool.name}". Rename one of them.`);
    }
    this.#vet?.(tool);
    this.#tools.set(tool.name, tool);
    this.#listed = undefined;
  }

  remove(name: string): void {
    this.#tools.delete(name);
    this.#listed = undefined;
  }

  /** Finds a disabled tool too, so that a refusal can tell "off" from "unknown". */
  get(name: string): Tool | undefined {
    return this.#tools.get(name);
  }

  /** The tools that can be called by name, in order. It is the same list until they change. */
  list(): readonly Tool[] {
    this.#listed ??= Object.freeze(
      [...this.#tools.values()].filter((tool) => this.isEnabled(tool.name) && !tool.undoFor),
    );
    return this.#listed;
  }

  names(): string[] {
    return this.list().map((tool) => tool.name);
  }

  isEnabled(name: string): boolean {
    return this.#tools.has(name) && !this.#disabled.has(name);
  }

  enable(name: string): void {
    this.#disabled.delete(this.#known(name));
    this.#listed = undefined;
  }

  disable(name: string): void {
    this.#disabled.add(this.#known(name));
    this.#listed = undefined;
  }

  #known(name: string): string {
    if (this.#tools.has(name)) return name;
    throw new Error(`No tool is named "${name}". Register it first.`);
  }
}
