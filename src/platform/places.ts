/** The real file system, as the path rules see it. */
import { lstatSync, readdirSync, readlinkSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { Places } from "../governance/paths/places.ts";
import { hookFolders } from "./repository.ts";
import { statOf } from "./stat.ts";

/** As many as Linux follows before it calls a chain of links a loop. */
const MAX_LINKS = 40;

export function localPlaces(folder = process.cwd()): Places {
  // A harness with no file tools resolves no path, so it runs on Windows too.
  if (process.platform === "win32") {
    return { workspace: resolve(folder), resolve: refuseWindows, list: namesIn };
  }
  const workspace = realPath(resolve(folder), "/");
  return {
    workspace,
    ignoreCase: ignoresCase(workspace),
    resolve: (path, from = workspace) => realPath(expandHome(path), from),
    list: namesIn,
    hooks: () => hookFolders(workspace),
  };
}

/** The rules know nothing of drives, backslashes or short names, so they would misjudge a path. */
export function refuseWindows(): never {
  throw new Error(
    "Bridle's file and command tools and its path rules need Linux paths. On Windows, run it in WSL.",
  );
}

export function expandHome(path: string): string {
  return path.replace(/^~(?=\/|$)/, homedir);
}

/** The names in a folder, sorted. None if it cannot be listed. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}

/** The symlinks that the system follows to reach an absolute path. Throws for a loop. */
export function linksOn(path: string): string[] {
  const links: string[] = [];
  realPath(path, "/", links);
  return links;
}

/**
 * Walks a path as the system would. `realpath` will not do, since it fails for a file that is yet
 * to be written, and `link/..` is not where tidying the text says that it is.
 */
function realPath(path: string, from: string, links: string[] = []): string {
  let current = path.startsWith("/") ? "/" : from;
  const pending = path.split("/").reverse();
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    const next = name === ".." ? dirname(current) : join(current, name);
    const target = name === "" || name === ".." ? undefined : linkAt(next);
    if (target === undefined) {
      current = next;
      continue;
    }
    if (links.push(next) > MAX_LINKS) throw new Error(`${path} is a loop of symlinks`);
    if (target.startsWith("/")) current = "/";
    pending.push(...target.split("/").reverse());
  }
  return current;
}

function linkAt(path: string): string | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()
      ? readlinkSync(path)
      : undefined;
  } catch {
    // Under a file, too long, or unreadable: whatever it is, nothing can be opened through it.
    return undefined;
  }
}

function ignoresCase(folder: string): boolean {
  const other = folder === folder.toUpperCase() ? folder.toLowerCase() : folder.toUpperCase();
  const twin = other === folder ? undefined : statOf(other);
  return twin !== undefined && twin.ino === statOf(folder)?.ino;
}
