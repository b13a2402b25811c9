/**
 * A sandbox with a list of its own would drift from the path rules. This walks the disk under those
 * rules, and puts a mount wherever what may be done to a path differs from its folder.
 */
import fs from "node:fs";
import { dirname, join } from "node:path";
import { unlessThrown } from "../governance/errors.ts";
import { type May, type PathMap, type Spot, spotBelow } from "../governance/paths/path-map.ts";
import { codeOf } from "./errors.ts";
import { statOf } from "./stat.ts";

export type Mounts = Map<string, May>;

export interface Survey {
  readonly mounts: Mounts;
  /** What is protected though its folder can be written, each with its target if it is a symlink. */
  readonly guarded: Map<string, string | undefined>;
  /** The guarded folders that could be written, but cannot be listed or entered. */
  readonly shut: string[];
}

/** Walks the roots, and also `trees`, which a command may read under the same rules. */
export function survey(map: PathMap, trees: readonly string[] = []): Survey {
  const found: Survey = { mounts: new Map(), guarded: new Map(), shut: [] };
  for (const path of [...trees, ...map.roots].filter(entryAt)) {
    const spot = map.at(path);
    found.mounts.set(path, spot.may);
    walk(map, found, path, spot, Infinity);
  }
  return found;
}

function walk(map: PathMap, found: Survey, folder: string, spot: Spot, depth: number): void {
  const { mounts, guarded } = found;
  if (spot.may === "nothing" || depth === 0) return;
  const entries = entriesOf(folder);
  // A command could open such a folder again, and what is in it has not been judged.
  if (!entries) mounts.set(folder, "nothing");
  if (!entries && spot.may === "write") {
    guarded.set(folder, undefined);
    found.shut.push(folder);
  }
  for (const entry of entries ?? []) {
    const { name } = entry;
    const path = folder === "/" ? `/${name}` : `${folder}/${name}`;
    if (entry.isSymbolicLink()) {
      if (spot.may !== "write" || !leadsToProtected(map, spot, path, name)) continue;
      guarded.set(
        path,
        unlessThrown(() => fs.readlinkSync(path)),
      );
    } else if (!map.roots.includes(path)) {
      const next = spotBelow(map, spot, path, name);
      if (next.may !== spot.may) mounts.set(path, next.may);
      if (next.may !== spot.may && spot.may === "write") guarded.set(path, undefined);
      if (entry.isDirectory()) walk(map, found, path, next, depth - 1);
    }
  }
}

/** Whether a symlink has a protected name, or stands for a folder that holds one. */
function leadsToProtected(map: PathMap, above: Spot, path: string, name: string): boolean {
  if (above.into(name).may !== "write" || name === ".claude") return true;
  return map.reserved.some((each) => each.path.startsWith(`${path}/`));
}

/** Adds what is denied outside the roots, as far as `isVisible` says that a command could see it. */
export function hideOutside(
  map: PathMap,
  found: Survey,
  isVisible: (path: string) => boolean,
): void {
  const { mounts } = found;
  for (const { path, depth } of map.hidden) {
    if (isWithin(map.roots, path) || !entryAt(path)) continue;
    const spot = map.at(path);
    if (spot.may === "nothing") mounts.set(path, spot.may);
    walk(map, found, path, spot, depth);
  }
  // A closed network does not close the sockets that are files.
  for (const path of sockets()) if (!isWithin(map.roots, path)) mounts.set(path, "nothing");
  for (const path of mounts.keys()) if (!isVisible(path)) mounts.delete(path);
}

/** A folder could be renamed, and take a protected path from under its rule. A mount point cannot. */
export function pinFolders(map: PathMap, { mounts }: Survey): void {
  for (const path of mounts.keys()) {
    const folder = dirname(path);
    if (!mounts.has(folder) && map.at(folder).may === "write") mounts.set(folder, "write");
  }
}

export function isWithin(folders: readonly string[], path: string): boolean {
  return folders.some((folder) => `${path}/`.startsWith(join(folder, "/")));
}

/** Those that are bound now. */
function sockets(): string[] {
  const table = entryAt("/proc/net/unix") ? fs.readFileSync("/proc/net/unix", "utf8") : "";
  return [...new Set(table.match(/(?<= )\/.*/g))]
    .filter((path) => entryAt(path)?.isSocket())
    .map((path) => fs.realpathSync(path));
}

/** Returns `undefined` for a folder that is there and cannot be listed. The dot makes it enter the folder too. */
function entriesOf(folder: string): fs.Dirent[] | undefined {
  try {
    return fs.readdirSync(`${folder}/.`, { withFileTypes: true });
  } catch (error) {
    return codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR" ? [] : undefined;
  }
}

/** What this process cannot reach, a confined command cannot reach either. */
export function entryAt(path: string): fs.Stats | undefined {
  return statOf(path, fs.lstatSync);
}
