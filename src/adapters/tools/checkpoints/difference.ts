/** What a command did, as the difference between two snapshots. */
import { relative } from "node:path";
import { type Entry, isAlike, isFolder, type Snapshot } from "./snapshot.ts";

/** `path` is relative to the workspace. An entry is missing where there was nothing. */
export interface Change {
  readonly path: string;
  readonly before?: Entry;
  readonly after?: Entry;
}

export interface Difference {
  /** A folder comes before what is in it. */
  readonly changes: readonly Change[];
  /** What it changed among the paths that are not recorded. */
  readonly stays: readonly string[];
}

export function differenceOf(workspace: string, before: Snapshot, after: Snapshot): Difference {
  if (before === after) return { changes: [], stays: [] };
  // Taking back `mv local.db x` by deleting x would destroy a file of which there is no copy.
  const lost = [...before.skipped].filter(([path]) => !after.skipped.has(path));
  const inodes = new Set(lost.map(([, { ino }]) => ino));
  const moved = [...after.entries]
    .filter(([path, { ino }]) => inodes.has(ino) && before.entries.get(path)?.ino !== ino)
    .map(([path]) => path);
  const isMoved = (path: string): boolean => moved.some((to) => `${path}/`.startsWith(`${to}/`));

  const changes = pathsOf(before.entries, after.entries).flatMap((path): Change[] => {
    const [old, now] = [
      before.entries.get(path),
      after.entries.get(path) ?? after.skipped.get(path),
    ];
    if (isAlike(old, now) || (!old && isMoved(path))) return [];
    return [{ path: relative(workspace, path), before: old, after: now }];
  });
  const stays = pathsOf(before.skipped, after.skipped).filter((path) => {
    const [old, now] = [before.skipped.get(path), after.skipped.get(path)];
    if (before.entries.has(path)) return false;
    // Git touches its own folder even when it only reads.
    return path.endsWith("/.git") ? !old !== !now : old?.ctimeMs !== now?.ctimeMs;
  });
  return { changes, stays: [...stays, ...moved].map((path) => relative(workspace, path)) };
}

/** The paths to tell a person of. A folder is named only if nothing in it is. */
export function namesOf(changes: readonly Change[]): string[] {
  const parents = new Set(changes.map(({ path }) => path.slice(0, path.lastIndexOf("/") + 1)));
  return changes
    .map(({ path, before, after }) => (isFolder((before ?? after) as Entry) ? `${path}/` : path))
    .filter((name) => !parents.has(name));
}

function pathsOf(...maps: ReadonlyMap<string, Entry>[]): string[] {
  return [...new Set(maps.flatMap((map) => [...map.keys()]))].sort();
}
