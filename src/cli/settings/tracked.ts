/** A path rule hides a file, and not the copy that Git keeps. So the user is warned of such a copy. */

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import type { Host } from "../../extensions/host.ts";
import type { Cursor } from "../../governance/paths/cursor.ts";
import { coverage, foldFor } from "../../governance/paths/places.ts";
import type { Settings } from "../../kernel/part.ts";
import { safePath } from "../../platform/programs.ts";

/** Listing takes milliseconds. A warning is not worth a slow start. */
const LIST_MS = 2_000;

export function trackedWarning(
  { permissions }: Settings,
  { places, mayRead }: Pick<Host, "places" | "mayRead">,
): string | undefined {
  const lists = [permissions].flat().flatMap((set) => (set?.paths?.deny ? [set.paths.deny] : []));
  if (lists.flat().length === 0 || !mayRead(".git")) return undefined;
  // A repository's own `fsmonitor` setting would start a program. ":/" is all of the repository.
  const { stdout } = spawnSync("git", ["-c", "core.fsmonitor=", "ls-files", "-z", ":/"], {
    cwd: places.workspace,
    env: { PATH: safePath(process.env.PATH, [places.workspace]) },
    encoding: "utf8",
    timeout: LIST_MS,
    maxBuffer: Infinity,
  });
  const denied = lists.map((list) => coverage(list, places, [places.workspace]));
  // A repository may have 200,000 files, so the way to each folder is matched only once.
  const byFolder = new Map<string, Cursor[]>();
  function isDenied(path: string): boolean {
    const cutAt = path.lastIndexOf("/") + 1;
    const folder = path.slice(0, cutAt);
    const cursors =
      byFolder.get(folder) ?? denied.map(({ at }) => at(join(places.workspace, folder)));
    byFolder.set(folder, cursors);
    return cursors.some((cursor) => cursor.into(foldFor(places, path.slice(cutAt))).rule);
  }
  const file = stdout?.split("\0").find((path) => path && isDenied(path));
  if (!file) return undefined;
  return (
    `${file} is denied, but Git has a copy, which "git show" and "git log -p" can print. ` +
    `To hide it, take it out of Git, or add ".git" to paths.deny.`
  );
}
