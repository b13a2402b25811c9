/**
 * Finds the files under a folder. Permission to search a folder is not permission to read all that
 * is in it, so each file is put to the read rule, and those withheld are counted.
 */
import { readdir, stat } from "node:fs/promises";
import { join, relative } from "node:path";
import {
  matchPath,
  type Pattern,
  parsePattern,
  segmentsOf,
} from "../governance/permissions/scope/glob.ts";
import type { Places } from "../governance/permissions/scope/places.ts";
import type { ToolContext } from "../kernel/tool.ts";
import { readBytes } from "../platform/text.ts";

interface Ignore extends Pattern {
  /** How deep the `.gitignore` that it came from lies. */
  readonly depth: number;
}

export class Walk {
  withheld = 0;
  readonly #places: Places;
  readonly #context: Pick<ToolContext, "mayRead" | "signal">;

  constructor(places: Places, context: Pick<ToolContext, "mayRead" | "signal">) {
    this.#places = places;
    this.#context = context;
  }

  /** Absolute paths, in order. It skips `.git` and what `.gitignore` lists, and enters no symlink. */
  async *files(start: string): AsyncGenerator<string> {
    if (!(await stat(start)).isDirectory()) return yield start;
    const ignores: Ignore[] = [];
    let above = this.#places.workspace;
    const steps = this.shown(start) === start ? [] : segmentsOf(this.shown(start));
    for (const step of steps) {
      ignores.push(...ignoresIn(above));
      above = join(above, step);
    }
    yield* this.#under(start, ignores);
  }

  /** Relative to the workspace if it is in there. */
  shown(path: string): string {
    const inside = relative(this.#places.workspace, path);
    return inside === ".." || inside.startsWith("../") ? path : inside;
  }

  /** A line for the end of a result, if anything was withheld. */
  remarks(): string[] {
    return this.withheld > 0 ? [`[${this.withheld} withheld by the path rules.]`] : [];
  }

  async *#under(folder: string, inherited: readonly Ignore[]): AsyncGenerator<string> {
    this.#context.signal.throwIfAborted();
    const ignores = [...inherited, ...ignoresIn(folder)];
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = join(folder, entry.name);
      if (entry.name === ".git" || isIgnored(ignores, path, entry.isDirectory())) continue;
      const kind = entry.isSymbolicLink() ? await stat(path).catch(() => undefined) : entry;
      if (!kind?.isFile() && !entry.isDirectory()) continue;
      if (!this.#context.mayRead(path)) this.withheld++;
      else if (entry.isDirectory()) yield* this.#under(path, ignores);
      else yield path;
    }
  }
}

function ignoresIn(folder: string): Ignore[] {
  let text = "";
  try {
    text = readBytes(join(folder, ".gitignore")).toString();
  } catch {
    // Most folders have none. One that cannot be read hides nothing.
  }
  const lines = text.split("\n").map((line) => line.trim());
  const depth = segmentsOf(folder).length;
  const patterns = lines.filter((line) => line !== "" && !line.startsWith("#"));
  return patterns.map((line) => ({ ...parsePattern(line), depth }));
}

function isIgnored(ignores: readonly Ignore[], path: string, isFolder: boolean): boolean {
  const segments = segmentsOf(path);
  const last = ignores.findLast(
    (rule) =>
      (isFolder || !rule.foldersOnly) && matchPath(rule.segments, segments.slice(rule.depth)),
  );
  return last !== undefined && !last.negated;
}
