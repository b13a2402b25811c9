/** Listing and searching. Both stop once they have found more than is useful to read. */

import { join } from "node:path";
import { type Cursor, cursorOf } from "../../governance/paths/cursor.ts";
import { expandBraces, parsePattern, segmentFor } from "../../governance/paths/glob.ts";
import type { Places } from "../../governance/paths/places.ts";
import type { Mask } from "../../governance/secrets/index.ts";
import { defineTool } from "../../governance/standard-schema/index.ts";
import { messageOf, ToolFailure } from "../../kernel/outcome.ts";
import type { Tool, ToolContext } from "../../kernel/tool.ts";
import { bounded } from "../../platform/bounded.ts";
import { toRegExp } from "../../schema/keywords.ts";
import { fileLines, locate, maskOf, onFile, smallText } from "./files.ts";
import { READING } from "./guards.ts";
import { likeness } from "./names.ts";
import { Walk } from "./walk.ts";

const MAX_FILES = 1_000;
const MAX_MATCHES = 200;
/** A pattern that is too slow for this many files is at fault itself. */
const MAX_SLOW = 3;
/** Of a minified file's one line, this much is shown around the match. */
const SHOWN_LENGTH = 400;
/** A batch of small files that takes longer is searched again, one file at a time. */
const BATCH_MS = 200;

const GLOB_HINT = "A glob, such as *.ts";
const SEARCHING = {
  ...READING,
  retries: 0,
  timeoutMs: 120_000,
  access: ({ path }: { path?: string }) => ({ reads: [path ?? "."] }),
} as const;

/** A small model that is not told this makes a path up. */
const START = { type: "string", description: "Omit for the whole workspace" } as const;

export function listFiles(places: Places): Tool {
  return defineTool({
    name: "list_files",
    description: "Lists files at any depth, except those that Git ignores.",
    inputSchema: {
      type: "object",
      properties: {
        path: START,
        pattern: { type: "string", maxLength: 1_000, description: GLOB_HINT },
      },
    },
    ...SEARCHING,
    run: ({ path = ".", pattern }, context) =>
      onFile(path, async () => {
        const fits = checked(() => globTest(pattern || "*"));
        const walk = new Walk(places, context);
        const start = locate(places, path, context);
        const inStart = join(walk.shown(start), "/").length;
        const matches = (name: string): boolean =>
          fits(name) || (start !== places.workspace && fits(name.slice(inStart)));
        const isWanted = pattern?.startsWith("!") ? (name: string) => !matches(name) : matches;
        const found: string[] = [];
        for await (const files of walk.batches(start)) {
          const names = files.map((file) => walk.shown(file));
          if (found.push(...names.filter(isWanted)) > MAX_FILES) break;
        }
        return listing(found, MAX_FILES, "No files.", walk);
      }),
  });
}

/** A name fits as it is, or by its likeness. */
function globTest(pattern: string): (path: string) => boolean {
  const texts = expandBraces(pattern);
  const fits = anyOf(texts);
  const looksFit = anyOf(texts.map((text) => likeness(text, segmentFor)));
  return (path) => fits(path) || looksFit(likeness(path));
}

/** A pattern that matches a folder matches all that is in it. */
function anyOf(patterns: readonly string[]): (path: string) => boolean {
  const globs = patterns.map((text) => ({ text, parts: parsePattern(text).segments }));
  const top = cursorOf(globs.map((glob, id) => ({ ...glob, id, negated: false })));
  const byFolder = new Map([["", top]]);
  function at(path: string): Cursor {
    const slash = path.lastIndexOf("/");
    const folder = path.slice(0, Math.max(slash, 0));
    const cursor = byFolder.get(folder) ?? at(folder);
    byFolder.set(folder, cursor);
    return cursor.into(path.slice(slash + 1));
  }
  return (path) => at(path).rule !== undefined;
}

export function searchFiles(places: Places): Tool {
  return defineTool({
    name: "search_files",
    description: "Searches inside files for a word or a regular expression.",
    inputSchema: {
      type: "object",
      properties: { pattern: { type: "string", minLength: 1 }, path: START },
      required: ["pattern"],
    },
    ...SEARCHING,
    run: ({ pattern, path = "." }, context) =>
      onFile(path, async () => {
        const regex = checked(() => regexOf(pattern), adviceOn(pattern));
        const slow: string[] = [];
        const walk = new Walk(places, context);
        const start = locate(places, path, context);
        const found: string[] = [];
        for await (const file of candidates(walk, start, regex)) {
          await searchFile(file, walk.shown(file), regex, found, context).catch((error) => {
            // One binary, unreadable or minified file is no reason to give up on the others.
            if (error.code === "bad_pattern") slow.push(walk.shown(file));
            if (file === start || slow.length > MAX_SLOW || context.signal.aborted) throw error;
          });
          if (found.length > MAX_MATCHES) break;
        }
        const skipped = slow.map(
          (name) => `\n[Gave up on ${name}: the pattern is too slow there.]`,
        );
        return listing(found, MAX_MATCHES, "No matches.", walk) + skipped.join("");
      }),
  });
}

/** Leaves out the small files with no match. They share one time limit, which is slow to set up. */
async function* candidates(walk: Walk, start: string, regex: RegExp): AsyncGenerator<string> {
  // What matches a line matches the whole text too, unless it looks ahead or behind.
  const whole = new RegExp(regex, `${regex.flags}m`);
  const mayMatch = /\(\?<?[=!]/.test(regex.source)
    ? (text: string) => text.split(/\r?\n|\r$/).some((line) => regex.test(line))
    : (text: string) => whole.test(text);
  for await (const files of walk.batches(start)) {
    const texts = files.map((file) => (file === start ? undefined : smallText(file)));
    const isLeft = (_: string, n: number): boolean => texts[n] === undefined || mayMatch(texts[n]);
    try {
      yield* bounded(() => files.filter(isLeft), BATCH_MS);
    } catch {
      yield* files;
    }
  }
}

async function searchFile(
  file: string,
  name: string,
  regex: RegExp,
  found: string[],
  context: ToolContext,
): Promise<void> {
  let number = 0;
  for await (const lines of fileLines(file, name, context.signal)) {
    const columns = checked(() => bounded(() => lines.map((line) => line.search(regex))));
    for (const [index, column] of columns.entries()) {
      if (column < 0) continue;
      const shown = around(lines[index] ?? "", column, maskOf(context));
      if (found.push(`${name}:${number + index + 1}: ${shown}`) > MAX_MATCHES) return;
    }
    number += lines.length;
  }
}

/** Masks first, so that the window's edge cannot leave half a secret. */
function around(line: string, column: number, mask: Mask): string {
  if (line.length <= SHOWN_LENGTH) return line;
  const masked = mask(line);
  const middle = Math.min(mask(line.slice(0, column)).length, masked.length);
  const from = Math.max(0, middle - SHOWN_LENGTH / 2);
  const to = from + SHOWN_LENGTH;
  return masked.slice(from, to) + (to < masked.length ? "…" : "");
}

/** Models write `(?i)` for "ignore case", as other engines take it. */
function regexOf(pattern: string): RegExp {
  const { source, flags } = toRegExp(pattern.replace(/^\(\?i\)/, ""));
  return new RegExp(source, pattern.startsWith("(?i)") ? `${flags}i` : flags);
}

/** Models mistake this tool's pattern for a glob. */
function adviceOn(pattern: string): string | undefined {
  const [, words] = /^\*+\.?([^*]+)\**$/.exec(pattern) ?? [];
  if (!words) return undefined;
  return `Call again with ${JSON.stringify(words)}, or call list_files to find files by name.`;
}

function checked<T>(usePattern: () => T, advice = "Try a simpler pattern."): T {
  try {
    return usePattern();
  } catch (error) {
    throw new ToolFailure("bad_pattern", `${messageOf(error)}. ${advice}`);
  }
}

function listing(found: readonly string[], most: number, none: string, walk: Walk): string {
  const more = found.length > most ? [`[Stopped at ${most}. Narrow the path or the pattern.]`] : [];
  return [found.slice(0, most).join("\n") || none, ...more, ...walk.remarks()].join("\n");
}
