/** The `.gitignore` rules that hold in one folder: its own, after those of the folders above it. */

import { basename, join } from "node:path";
import { unlessThrown } from "../../governance/errors.ts";
import {
  matchPath,
  type Pattern,
  parsePattern,
  segmentsOf,
  sieveFor,
} from "../../governance/paths/glob.ts";
import { readBytes } from "../../platform/text.ts";

interface Rule extends Pattern {
  /** How deep the `.gitignore` that it came from lies. */
  readonly depth: number;
}

export class Ignores {
  readonly #rules: readonly Rule[];
  readonly #lastNames: RegExp;

  constructor(rules: readonly Rule[] = []) {
    this.#rules = rules;
    this.#lastNames = sieveFor(rules.map(({ segments }) => segments.at(-1) ?? ""));
  }

  /** These rules, and those of the `.gitignore` in each of `folders`. */
  with(folders: readonly string[]): Ignores {
    return new Ignores([...this.#rules, ...folders.flatMap(rulesIn)]);
  }

  covers(path: string, isFolder: boolean, name = basename(path)): boolean {
    if (!this.#lastNames.test(name)) return false;
    const segments = segmentsOf(path);
    const last = this.#rules.findLast(
      (rule) =>
        (isFolder || !rule.foldersOnly) && matchPath(rule.segments, segments.slice(rule.depth)),
    );
    return last !== undefined && !last.negated;
  }
}

function rulesIn(folder: string): Rule[] {
  // Most folders have none. One that cannot be read hides nothing.
  const text = unlessThrown(() => readBytes(join(folder, ".gitignore")).toString()) ?? "";
  const lines = text.split("\n").map((line) => line.trim());
  const depth = segmentsOf(folder).length;
  const patterns = lines.filter((line) => line !== "" && !line.startsWith("#"));
  return patterns.map((line) => ({ ...parsePattern(line), depth }));
}
