/**
 * Finds the files under a folder. Permission to search a folder is not permission to read all that
 * is in it, so each file is put to the read rule, and those withheld are counted.
 */
import { type Dirent, existsSync, readdirSync, statSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Reach } from "../governance/permissions/reach.ts";
import {
  matchPath,
  type Pattern,
  parsePattern,
  segmentsOf,
  segmentTest,
} from "../governance/permissions/scope/glob.ts";
import type { PathMap, Spot } from "../governance/permissions/scope/path-map.ts";
import type { Places } from "../governance/permissions/scope/places.ts";
import type { ToolContext } from "../kernel/tool.ts";
import { foldersFromRoot } from "../platform/repository.ts";
import { readBytes } from "../platform/text.ts";

interface Ignore extends Pattern {
  /** How deep the `.gitignore` that it came from lies. */
  readonly depth: number;
  /** A quick test of a path's last name, which most paths fail. */
  readonly mayEnd: (name: string) => boolean;
}

/** The disk is read synchronously, which is far quicker. Timers get a turn after this many names. */
const BATCH = 256;

export class Walk {
  withheld = 0;
  readonly #places: Places;
  readonly #context: ToolContext & Partial<Reach>;
  #map: PathMap | undefined;

  constructor(places: Places, context: ToolContext) {
    this.#places = places;
    this.#context = context;
  }

  /** Absolute paths, in order. It skips `.git` and what `.gitignore` lists, and enters no symlink. */
  async *batches(start: string): AsyncGenerator<string[]> {
    if (!statSync(start).isDirectory()) return yield [start];
    // The map alone would allow what is outside the roots.
    this.#map = this.#context.mayRead(start) ? this.#context.pathMap?.() : undefined;
    let batch: string[] = [];
    let names = 0;
    for (const file of this.#under(start, this.#ignoresAbove(start), this.#map?.at(start))) {
      if (file) batch.push(file);
      if (++names % BATCH > 0) continue;
      yield batch;
      batch = [];
      await setImmediate();
      this.#context.signal.throwIfAborted();
    }
    yield batch;
  }

  /** Relative to the workspace if it is in there. */
  shown(path: string): string {
    const { workspace } = this.#places;
    if (path.startsWith(`${workspace}/`)) return path.slice(workspace.length + 1);
    const inside = relative(workspace, path);
    return inside === ".." || inside.startsWith("../") ? path : inside;
  }

  /** A line for the end of a result, if anything was withheld. */
  remarks(): string[] {
    return this.withheld > 0 ? [`[${this.withheld} withheld by the path rules.]`] : [];
  }

  #ignoresAbove(start: string): Ignore[] {
    const isOutside = this.shown(start) === start;
    let above = isOutside ? start : this.#places.workspace;
    const outer = foldersFromRoot(above).slice(0, -1).flatMap(ignoresIn);
    // A repository that ignores the whole workspace, as one in a home folder may, has no say in it.
    const ignores = isIgnored(outer, above, basename(above), true) ? [] : outer;
    for (const step of isOutside ? [] : segmentsOf(this.shown(start))) {
      ignores.push(...ignoresIn(above));
      above = join(above, step);
    }
    return ignores;
  }

  /** Yields once for each name, with `undefined` for one that is not a file to show. */
  *#under(folder: string, inherited: Ignore[], spot?: Spot): Generator<string | undefined> {
    const entries = entriesIn(folder);
    const hasOwn = entries.some(({ name }) => name === ".gitignore");
    const ignores = hasOwn ? [...inherited, ...ignoresIn(folder)] : inherited;
    for (const entry of entries) {
      const { name } = entry;
      const path = folder === "/" ? `/${name}` : `${folder}/${name}`;
      const isFolder = entry.isDirectory();
      const isLink = entry.isSymbolicLink();
      const isWanted =
        name !== ".git" &&
        !isIgnored(ignores, path, name, isFolder) &&
        (isLink ? leadsToFile(path) : isFolder || entry.isFile());
      const isRoot = isFolder && this.#map?.roots.includes(path);
      const next = isRoot ? this.#map?.at(path) : spot?.into(name);
      const isAllowed =
        isWanted && (next && !isLink ? next.may !== "nothing" : this.#context.mayRead(path));
      if (isWanted && !isAllowed) this.withheld++;
      yield isAllowed && !isFolder ? path : undefined;
      if (isAllowed && isFolder) yield* this.#under(path, ignores, next);
    }
  }
}

function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch {
    return [];
  }
}

function leadsToFile(link: string): boolean {
  return existsSync(link) && statSync(link).isFile();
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
  return patterns
    .map(parsePattern)
    .map((rule) => ({ ...rule, depth, mayEnd: segmentTest(rule.segments.at(-1) ?? "") }));
}

function isIgnored(ignores: Ignore[], path: string, name: string, isFolder: boolean): boolean {
  const last = ignores.findLast(
    (rule) =>
      (isFolder || !rule.foldersOnly) &&
      rule.mayEnd(name) &&
      matchPath(rule.segments, segmentsOf(path).slice(rule.depth)),
  );
  return last !== undefined && !last.negated;
}
