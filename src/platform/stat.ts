/** Questions about a path that have an answer even if the path cannot be looked at. */

import { readdirSync, type Stats, statSync } from "node:fs";
import { unlessThrown } from "../governance/errors.ts";

/** Returns `undefined` for a path that is missing, too long, under a file, or out of reach. */
export function statOf(path: string, look = statSync): Stats | undefined {
  return unlessThrown(() => look(path, { throwIfNoEntry: false }));
}

export function isFile(path: string): boolean {
  return statOf(path)?.isFile() === true;
}

/** A text that changes whenever the file does. */
export function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return [ino, size, mtimeMs, ctimeMs].join();
}

export function isEmptyFolder(path: string): boolean {
  return unlessThrown(() => readdirSync(path).length === 0) ?? false;
}
