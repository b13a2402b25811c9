/**
 * Holds the tools by name. A `Map`, because in a plain object "constructor" would be a tool; and a
 * duplicate throws, because a silent replacement would run code that nobody meant to call.
 * Lesson 1.
 */
import type { Tool } from "./tool.ts";

interface Entry {
  readonly tool: Tool;
  /** Set for a tool that only one kind of proposer may call. Nobody else is told of it. */
  readonly onlyFor?: string;
}

export class Registry<Compiled extends Entry = never> {
  readonly #entries = new Map<string, Entry>();
  readonly #disabled = new Set<string>();
  readonly #compile: ((tool: Tool) => Compiled) | undefined;

  /**
   * `compile` runs once for each tool, as it is registered. It may throw to keep the tool out.
   * The `tool` in its result is the one that is kept.
   */
  constructor(tools: readonly Tool[] = [], compile?: (tool: Tool) => Compiled) {
    this.#compile = compile;
    for (const tool of tools) this.register(tool);
  }

  register(tool: Tool): void {
    if (typeof tool?.name !== "string" || !/^[^\s{}]+$/.test(tool.name)) {
      const name = JSON.stringify(tool?.name);
      throw new Error(`A tool needs a name without spaces or braces, and ${name} is not one.`);
    }
    if (this.#entries.has(tool.name)) {
      throw new Error(`Two tools are named "${tool.name}". Rename one of them.`);
    }
    this.#entries.set(tool.name, this.#compile?.(tool) ?? { tool });
  }

  remove(name: string): void {
    this.#entries.delete(name);
  }

  /** Finds a disabled tool too, so that a refusal can tell "off" from "unknown". */
  get(name: string): Tool | undefined {
    return this.#entries.get(name)?.tool;
  }

  /** What `compile` returned for the tool. */
  compiled(name: string): Compiled | undefined {
    return this.#entries.get(name) as Compiled | undefined;
  }

  /** The tools that can be called by name, in order. */
  list(): readonly Tool[] {
    return [...this.#entries.values()]
      .filter(({ tool, onlyFor }) => !onlyFor && !this.#disabled.has(tool.name))
      .map(({ tool }) => tool);
  }

  names(): string[] {
    return this.list().map((tool) => tool.name);
  }

  isEnabled(name: string): boolean {
    return this.#entries.has(name) && !this.#disabled.has(name);
  }

  enable(name: string): void {
    this.#disabled.delete(this.#known(name));
  }

  disable(name: string): void {
    this.#disabled.add(this.#known(name));
  }

  #known(name: string): string {
    if (this.#entries.has(name)) return name;
    throw new Error(`No tool is named "${name}". Register it first.`);
  }
}
