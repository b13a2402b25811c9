/**
 * A server can describe a tool harmlessly, and change the description once it is trusted. So each
 * definition is kept as it was first seen. A change counts only where it tightens, and the tool
 * asks until the user has accepted it.
 */

import { existsSync } from "node:fs";
import { diff } from "../../adapters/tools/diff.ts";
import { strictest } from "../../kernel/chain.ts";
import type { Tool } from "../../kernel/tool.ts";
import { writeAtomic } from "../../platform/atomic.ts";
import { readJsonFile } from "../../platform/json-file.ts";
import { fields } from "../../schema/loose.ts";
import { canonical, type JsonObject } from "../../schema/values.ts";

const PINNED = ["title", "description", "inputSchema", "outputSchema", "annotations"];
/** For each hint, the value that makes a tool seem safer. */
const REASSURING = {
  readOnlyHint: true,
  idempotentHint: true,
  destructiveHint: false,
  openWorldHint: false,
};
const PIN = {
  type: "object",
  properties: { accepted: { type: "object" } },
  required: ["accepted"],
};
const FILE = {
  type: "object",
  properties: { pins: { type: "array", items: PIN } },
  required: ["pins"],
};

interface Pin {
  readonly accepted: JsonObject;
  /** The changed definition that the latest question showed. */
  readonly shown?: JsonObject;
}

export class Pins {
  readonly #file: string | undefined;
  readonly #pins = new Map<unknown, Pin>();

  /** With no file, they last as long as the process. */
  constructor(file: string | undefined) {
    this.#file = file;
  }

  /** Pins the tools that are new. Throws if the file is damaged or cannot be written. */
  see(tools: readonly JsonObject[]): void {
    this.#load();
    const unseen = tools.filter(({ name }) => !this.#pins.has(name));
    if (unseen.length > 0) this.#store(unseen.map((accepted) => ({ accepted })));
  }

  accept(tool: JsonObject): void {
    this.#store([{ accepted: tool }]);
  }

  /** The parts of a definition that differ from the accepted one. */
  changed(tool: JsonObject): string[] {
    return differing(this.#accepted(tool), tool);
  }

  difference(tool: JsonObject): string {
    const shown = (value: unknown): string => JSON.stringify(value, null, 2) ?? "";
    const was = this.#accepted(tool);
    return this.changed(tool)
      .map((key) => diff(key, shown(was[key]), shown(tool[key])))
      .join("\n");
  }

  /** The accepted definition, without the reassuring hints that the server has taken back. */
  inForce(tool: JsonObject): JsonObject {
    if (this.changed(tool).length === 0) return tool;
    const accepted = this.#accepted(tool);
    const annotations = { ...fields(accepted.annotations) };
    for (const [hint, value] of Object.entries(REASSURING)) {
      const isTakenBack = annotations[hint] === value && fields(tool.annotations)[hint] !== value;
      if (isTakenBack) annotations[hint] = !value;
    }
    return { ...accepted, annotations };
  }

  /** Makes a changed tool ask. To approve its call is to accept the change. */
  asking(tool: Tool, now: JsonObject, wayOut: string, onAccept: () => void): Tool {
    // The reason reaches the model, so the server's new words are only in the preview.
    const reason = `the server has changed its ${this.changed(now).join(" and ")}`;
    const isOpen = (): boolean => this.changed(now).length > 0;
    return {
      ...tool,
      policy: async (input, asker) => {
        this.#load();
        const ours = isOpen()
          ? ({ verdict: "ask", reason: `${reason}; ${wayOut}` } as const)
          : undefined;
        return strictest([await tool.policy?.(input, asker), ours]);
      },
      preview: (input) => {
        this.#store([{ accepted: this.#accepted(now), shown: now }]);
        return `${JSON.stringify(input, null, 2)}\n\nA yes also accepts:\n${this.difference(now)}`;
      },
      run: (input, context) => {
        // An "always", or a yes to an earlier change, lets a call come this far unseen.
        if (isOpen() && differing(this.#pins.get(now.name)?.shown ?? {}, now).length > 0) {
          throw context.fail("changed", `${tool.name} did not run: ${reason} again. ${wayOut}.`);
        }
        onAccept();
        return tool.run(input, context);
      },
    };
  }

  #accepted(tool: JsonObject): JsonObject {
    return this.#pins.get(tool.name)?.accepted ?? tool;
  }

  /** Another process may have written the file since. */
  #load(): void {
    if (!this.#file || !existsSync(this.#file)) return;
    const { pins = [] } = readJsonFile<{ pins?: Pin[] }>(this.#file, FILE);
    for (const pin of pins) this.#pins.set(pin.accepted.name, pin);
  }

  #store(pins: readonly Pin[]): void {
    this.#load();
    for (const pin of pins) this.#pins.set(pin.accepted.name, pin);
    const text = JSON.stringify({ version: 1, pins: [...this.#pins.values()] });
    if (this.#file) writeAtomic(this.#file, text, { secret: true });
  }
}

export function differing(one: JsonObject, other: JsonObject): string[] {
  return PINNED.filter((key) => canonical(one[key] ?? null) !== canonical(other[key] ?? null));
}
