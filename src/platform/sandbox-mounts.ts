/**
 * A sandbox with a list of its own would drift from the path rules. This walks the disk under those
 * rules, and puts a mount wherever what may be done to a path differs from its folder.
 */
import fs from "node:fs";
import { dirname, join } from "node:path";
import type { May, PathMap, Spot } from "../governance/paths/path-map.ts";
import { codeOf } from "./errors.ts";
import { isEmptyFolder, statOf } from "./stat.ts";

/** New and empty for each command. The sockets of the machine's services are in `/run`. */
const PRIVATE = ["/tmp", "/run"];
/** These lead into `/run` on some systems, and programs need them. */
const KEPT = ["/etc/resolv.conf", "/run/current-system"];

export type Mounts = Map<string, May>;

/**
 * Only what exists can be mounted over. So for each protected path that a command could create,
 * this gives the place for an empty folder: the path, or the first missing folder above it.
 */
export function placeholders(map: PathMap): string[] {
  const places = map.reserved.flatMap(({ path, depth }) => {
    if (depth > 0 || !isInRoots(map, path) || map.at(path).may === "write") return [];
    // An empty folder may be another command's placeholder, so nothing is put inside one.
    const isVacant = (folder: string): boolean =>
      !map.roots.includes(folder) && (!entryAt(folder) || isEmptyFolder(folder));
    let place = path;
    while (isVacant(dirname(place))) place = dirname(place);
    const isOpen = (place !== path || !entryAt(path)) && map.at(dirname(place)).may === "write";
    return isOpen && entryAt(dirname(place))?.isDirectory() ? [place] : [];
  });
  return [...new Set(places)];
}

export function mountsFor(map: PathMap, reserved: readonly string[]): Mounts {
  const mounts: Mounts = new Map();
  function walk(folder: string, spot: Spot, depth: number): void {
    if (spot.may === "nothing" || depth === 0) return;
    const entries = entriesOf(folder);
    // A command could open such a folder again, and what is in it has not been judged.
    if (!entries) mounts.set(folder, "nothing");
    for (const entry of entries ?? []) {
      const next = spot.into(entry.name);
      if (entry.isSymbolicLink() || (next.may === spot.may && !entry.isDirectory())) continue;
      const path = join(folder, entry.name);
      if (map.roots.includes(path)) continue;
      if (next.may !== spot.may) mounts.set(path, next.may);
      if (entry.isDirectory()) walk(path, next, depth - 1);
    }
  }

  const outside = map.hidden.filter(({ path }) => !isInRoots(map, path));
  for (const { path, depth } of [
    ...map.roots.map((path) => ({ path, depth: Infinity })),
    ...outside,
  ]) {
    if (!entryAt(path)) continue;
    const spot = map.at(path);
    if (spot.may === "nothing" || map.roots.includes(path)) mounts.set(path, spot.may);
    walk(path, spot, depth);
  }
  for (const path of reserved) if (!mounts.has(path) && entryAt(path)) mounts.set(path, "read");
  // A closed network does not close the sockets that are files.
  for (const path of sockets()) if (!isInRoots(map, path)) mounts.set(path, "nothing");
  // A folder could be renamed, and take a protected path from under its rule. A mount point cannot.
  for (const path of mounts.keys()) {
    const folder = dirname(path);
    if (!mounts.has(folder) && map.at(folder).may === "write") mounts.set(folder, "write");
  }
  return mounts;
}

/** `emptyFile` covers a hidden file. Over `/dev/null`, `grep -r` would fail. */
export function mountArguments(mounts: Mounts, emptyFile: string): string[] {
  const isHiddenFolder = (path: string): boolean =>
    mounts.get(path) === "nothing" && entryAt(path)?.isDirectory() === true;
  const layers = [
    ["--ro-bind", "/", "/"],
    ["--dev", "/dev"],
    ["--proc", "/proc"],
    ...PRIVATE.filter(entryAt).map((path) => ["--tmpfs", path]),
    ...KEPT.filter(fs.existsSync).map((path) => ["--ro-bind", path, destinationOf(path)]),
    ...[...mounts].map(([path, may]) => {
      if (isHiddenFolder(path)) return ["--tmpfs", path];
      return [may === "write" ? "--bind" : "--ro-bind", may === "nothing" ? emptyFile : path, path];
    }),
  ];
  // A folder is mounted before what is in it.
  layers.sort((a, b) => String(a.at(-1)).length - String(b.at(-1)).length);
  // Otherwise a write to a hidden folder would seem to succeed.
  const seals = [...mounts.keys()].filter(isHiddenFolder).map((path) => ["--remount-ro", path]);
  return [...layers, ...seals].flat();
}

function isInRoots({ roots }: PathMap, path: string): boolean {
  return roots.some((root) => `${path}/`.startsWith(join(root, "/")));
}

function destinationOf(path: string): string {
  return path.startsWith("/run/") ? path : fs.realpathSync(path);
}

/** Those that are bound now, outside the private folders. */
function sockets(): string[] {
  const table = entryAt("/proc/net/unix") ? fs.readFileSync("/proc/net/unix", "utf8") : "";
  return [...new Set(table.match(/(?<= )\/.*/g))]
    .filter((path) => entryAt(path)?.isSocket())
    .map((path) => fs.realpathSync(path))
    .filter((path) => ![...PRIVATE, "/dev"].some((folder) => path.startsWith(`${folder}/`)));
}

/** Returns `undefined` for a folder that is there and cannot be listed. */
function entriesOf(folder: string): fs.Dirent[] | undefined {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    return codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR" ? [] : undefined;
  }
}

/** What this process cannot reach, a confined command cannot reach either. */
function entryAt(path: string): fs.Stats | undefined {
  return statOf(path, fs.lstatSync);
}
