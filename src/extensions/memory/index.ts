/**
 * Notes that outlast a session, a Markdown file each. What a model writes here is in its own prompt
 * for good, so writing is a governed call like any other, and a person can read and remove them.
 */

import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CHANGING, READING } from "../../adapters/tools/guards.ts";
import { defineTool } from "../../governance/standard-schema/index.ts";
import { didYouMean } from "../../kernel/suggest.ts";
import { writeAtomic } from "../../platform/atomic.ts";
import { namesIn } from "../../platform/places.ts";
import { statOf } from "../../platform/stat.ts";
import { readText } from "../../platform/text.ts";
import { SWITCH } from "../../schema/shapes.ts";
import type { Loaded, Module } from "../host.ts";

/** In characters. The index goes with every request. */
const LONGEST = { note: 8_000, line: 120, index: 4_000 };

const NAME = { type: "string", pattern: "^[\\p{L}\\p{N}][\\p{L}\\p{N}_-]{0,63}$" } as const;

export function memory(folder: string, mask: (text: string) => string = (text) => text): Loaded {
  const pathOf = (name: string): string => join(folder, `${name}.md`);
  // An empty file beside a note says that it was saved after untrusted text had been read.
  const markOf = (name: string): string => join(folder, `${name}.untrusted`);
  const isMarked = (name: string): boolean => existsSync(markOf(name));
  const savedAt = (name: string): number => statOf(pathOf(name))?.mtimeMs ?? 0;
  const names = (): string[] =>
    namesIn(folder)
      .filter((file) => file.endsWith(".md"))
      .map((file) => file.slice(0, -3))
      .sort((a, b) => savedAt(b) - savedAt(a));
  const index = (shown = names()): string[] =>
    shown.map((name) => `- ${name}: ${firstLine(pathOf(name))}`);
  const missing = (name: string): string =>
    `There is no note "${name}".${didYouMean(name, names())}`;

  const remember = defineTool({
    name: "remember",
    description:
      "Saves a note for later sessions, replacing any of that name. Sum it up in its first line.",
    inputSchema: {
      type: "object",
      properties: { name: NAME, text: { type: "string", minLength: 1, maxLength: LONGEST.note } },
      required: ["name", "text"],
    },
    ...CHANGING,
    idempotent: true,
    run({ name, text }, { untrustedSource }) {
      // In this order, a crash cannot leave untrusted text without its mark.
      if (untrustedSource) writeAtomic(markOf(name), "", { secret: true });
      writeAtomic(pathOf(name), `${mask(text.trim())}\n`, { secret: true });
      if (!untrustedSource) rmSync(markOf(name), { force: true });
      return `Saved the note "${name}".`;
    },
  });
  const recall = defineTool({
    name: "recall",
    description: "Reads a saved note. With no name, lists them all.",
    inputSchema: { type: "object", properties: { name: NAME } },
    ...READING,
    maxConcurrent: 1,
    run({ name }, { fail, markUntrusted }) {
      if ((name === undefined ? names() : [name]).some(isMarked)) markUntrusted("recall");
      if (name === undefined) return index().join("\n") || "There are no notes.";
      return existsSync(pathOf(name)) ? readText(pathOf(name)) : fail("not_found", missing(name));
    },
  });

  return {
    tools: [remember, recall],
    prompt: promptFor(index(names().filter((name) => !isMarked(name))), names().length),
    describe(text) {
      const name = text.replace(/^forget\s+/, "");
      if (text === "") return [...index(), `The notes are files in ${folder}.`].join("\n");
      if (!names().includes(name)) throw new Error(missing(name));
      if (name === text) return readText(pathOf(name)).trimEnd();
      for (const path of [pathOf(name), markOf(name)]) rmSync(path, { force: true });
      return `Forgot "${name}". A session that is open still has it in its prompt.`;
    },
  };
}

/** A note that somebody saved in another encoding is no reason not to start. */
function firstLine(path: string): string {
  try {
    return readText(path).trim().split("\n", 1)[0]?.slice(0, LONGEST.line) ?? "";
  } catch {
    return "(unreadable)";
  }
}

/** As many lines of the index as fit, from its start. The rest of the `total` are only counted. */
function promptFor(index: readonly string[], total: number): string {
  if (total === 0) return "";
  const shown: string[] = [];
  let room = LONGEST.index;
  for (const line of index) {
    room -= line.length + 1;
    if (room >= 0) shown.push(line);
  }
  const left = total - shown.length;
  if (left > 0) shown.push(`There are ${left} more, which recall lists.`);
  return ["Your notes from earlier sessions; recall reads one:", ...shown].join("\n");
}

export const { schema, load }: Module<boolean> = {
  schema: () => SWITCH,
  load: async (settings, host) =>
    settings.at(-1)?.value ? memory(host.stateFolder("memory"), host.mask) : undefined,
};
