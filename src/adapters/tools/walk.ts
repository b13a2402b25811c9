/**
 * Finds the files under a folder. Permission to search a folder is not permission to read all that
 * is in it, so each file is put to the read rule, and those withheld are counted.
 */

import { type Dirent, readdirSync, statSync } from "node:fs";
import { relative } from "node:path";
import { setImmediate } from "node:timers/promises";
import { unlessThrown } from "../../governance/errors.ts";
import { type PathMap, type Spot, spotBelow } from "../../governance/paths/path-map.ts";
import type { Places } from "../../governance/paths/places.ts";
import type { Reach } from "../../governance/paths/reach.ts";
import type { ToolContext } from "../../kernel/tool.ts";
import { isFile } from "../../platform/stat.ts";
import { Ignores } from "./ignores.ts";

/** The disk is read synchronously, which is far quicker. Timers get a turn after this many names. */
const BATCH = 1_000;

export class Walk {
  withheld = 0;
  readonly #places: Places;
  readonly #context: ToolContext & Partial<Reach>;
  #map: PathMap | undefined;

  constructor(places: Places, context: ToolContext) {
    this.#places = places;
    this.#context = context;
  }

  /** Absolute paths, in order. It skips `.git` and what Git ignores, and enters no symlink. */
  async *batches(start: string): AsyncGenerator<string[]> {
    if (!statSync(start).isDirectory()) return yield [start];
    const top = this.shown(start) === start ? start : this.#places.workspace;
    const ignores = Ignores.within(top, start);
    // The map alone would allow what is outside the roots.
    this.#map = this.#context.mayRead(start) ? this.#context.pathMap?.() : undefined;
    let batch: string[] = [];
    let names = 0;
    for (const file of this.#under(start, () => ignores, this.#map?.at(start))) {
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

  /** Yields once for each name, with `undefined` for one that is not a file to show. */
  *#under(
    folder: string,
    ignoresFor: (entries: Dirent[]) => Ignores,
    spot?: Spot,
  ): Generator<string | undefined> {
    const entries = entriesIn(folder);
    const ignores = ignoresFor(entries);
    for (const entry of entries) {
      const { name } = entry;
      const path = folder === "/" ? `/${name}` : `${folder}/${name}`;
      const isFolder = entry.isDirectory();
      const isLink = entry.isSymbolicLink();
      const isWanted =
        name !== ".git" &&
        !ignores.covers(path, isFolder, name) &&
        (isLink ? isFile(path) : isFolder || entry.isFile());
      const next = this.#map && spot && spotBelow(this.#map, spot, path, name);
      const isAllowed =
        isWanted && (next && !isLink ? next.may !== "nothing" : this.#context.mayRead(path));
      if (isWanted && !isAllowed) this.withheld++;
      yield isAllowed && !isFolder ? path : undefined;
      if (isAllowed && isFolder)
        yield* this.#under(path, (names) => ignores.into(path, names), next);
    }
  }
}

function entriesIn(folder: string): Dirent[] {
  const entries = unlessThrown(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
}
