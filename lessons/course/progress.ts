/** What both parts of the course do for a learner: saved progress, hints, and a check at each save. */
import { existsSync, watchFile } from "node:fs";
import { join } from "node:path";
import { writeAtomic } from "../../src/platform/atomic.ts";
import { readJsonFile } from "../../src/platform/json-file.ts";
import { WORK } from "../kit/folders.ts";

export interface Progress {
  readonly passed?: boolean;
  /** How many have been shown. */
  readonly hints?: number;
}

const PROGRESS = join(WORK, "progress.json");

/** Stages are kept under "lessons" too, because the released course rewrites only that key. */
function allProgress(): Record<string, Progress> {
  if (!existsSync(PROGRESS)) return {};
  const schema = {
    required: ["lessons"],
    properties: { version: { const: 1 }, lessons: { type: "object" } },
  };
  return readJsonFile<{ lessons?: Record<string, Progress> }>(PROGRESS, schema).lessons ?? {};
}

export function progressAt(key: string): Progress {
  return allProgress()[key] ?? {};
}

export function recordAt(key: string, change: Progress): void {
  const lessons = { ...allProgress(), [key]: { ...progressAt(key), ...change } };
  writeAtomic(PROGRESS, `${JSON.stringify({ version: 1, lessons }, null, 2)}\n`);
}

/** Returns the hints that were shown before, and one more. */
export function oneMoreHint(key: string, all: readonly string[]): string {
  const hints = Math.min((progressAt(key).hints ?? 0) + 1, all.length);
  recordAt(key, { hints });
  const shown = all.slice(0, hints);
  return shown.map((hint, index) => `Hint ${index + 1} of ${all.length}: ${hint}`).join("\n");
}

/** It polls, because many editors save by replacing the file. */
export function onSave(path: string, listener: () => void): void {
  watchFile(path, { interval: 300 }, () => existsSync(path) && listener());
}
