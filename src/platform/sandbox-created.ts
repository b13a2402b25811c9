/**
 * A mount can protect only a path that exists. A command can still create `.envrc` or `sub/.git`, and
 * a later program would run what is in it. So each protected path that is new when the command ends
 * is moved out of the workspace. It is not deleted, since a person may have saved it meanwhile.
 */
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import { dirname } from "node:path";
import type { PathMap } from "../governance/paths/path-map.ts";
import { OpenedFolders } from "./opened-folders.ts";
import { entryAt, isWithin, type Survey, survey } from "./sandbox-mounts.ts";

/** Moves each argument into the folder `$0`, under its own whole path. Its parent may be read-only. */
const MOVE = `for p; do
  parent=\${p%/*}; mkdir -p "$0$parent"; [ -h "$p" ] || chmod u+rw "$p"
  if [ -w "$parent" ]; then mv -- "$p" "$0$p"
  else chmod u+w "$parent" && mv -- "$p" "$0$p" && chmod u-w "$parent"; fi
done`;
/** Lets `find` into the folder `$0`. */
const OPEN = '[ -r "$0" ] && [ -x "$0" ] || chmod u+rx "$0"';
/** It is told when all is well. If its input ends first, Bridle has died, and the sandbox with it. */
const KEEPER = 'read -r _ || { sleep 0.2; exec find "$@"; }';
/** What runs code later, at any depth. */
const DANGEROUS = [".git", ".bridle", ".mcp.json", ".envrc", ".claude/settings*.json"];

export interface Watch {
  /** Returns the paths that were moved to `aside`, or put back as the symlinks that they were. */
  end(): string[];
}

export function watchForCreated(map: PathMap, before: Survey, aside: string, PATH: string): Watch {
  const writable = [...before.mounts].filter(([, may]) => may === "write").map(([path]) => path);
  if (writable.length === 0) return { end: () => [] };
  const args = ["-c", KEEPER, "keeper", ...searchFor(map, before, writable), ...moveTo(aside)];
  const keeper = spawn("/bin/sh", args, {
    env: { PATH },
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  keeper.on("error", () => {}).stdin.on("error", () => {});
  keeper.unref();

  function end(): string[] {
    const opened = new OpenedFolders();
    try {
      const paths = takeAway(surveyOpening(map, before, opened), before, opened, aside, PATH);
      keeper.stdin.end("done\n");
      return paths;
    } finally {
      opened.close();
    }
  }
  return { end };
}

/** Looks inside each folder that the command has shut. One that cannot be opened stays guarded. */
function surveyOpening(map: PathMap, before: Survey, opened: OpenedFolders): Survey {
  for (;;) {
    const after = survey(map);
    const fresh = after.shut.filter((folder) => !before.guarded.has(folder));
    if (fresh.filter((folder) => opened.open(folder)).length === 0) return after;
  }
}

function takeAway(
  { guarded }: Survey,
  before: Survey,
  opened: OpenedFolders,
  aside: string,
  PATH: string,
): string[] {
  const isKnown = (path: string): boolean =>
    before.guarded.has(path) && before.guarded.get(path) === guarded.get(path);
  const links = [...before.guarded].filter(
    ([path, target]) => target && !(guarded.has(path) && isKnown(path)),
  );
  const paths = new Set([
    ...[...guarded.keys()].filter((path) => !isKnown(path)),
    ...links.map(([path]) => path),
  ]);
  const present = [...paths].filter(entryAt);
  if (present.length > 0)
    execFileSync("/bin/sh", ["-c", MOVE, aside, ...present], { env: { PATH }, stdio: "pipe" });
  for (const [path, target = ""] of links) {
    const folder = dirname(path);
    // A folder on the way may have become a symlink too.
    if (!entryAt(folder) || fs.realpathSync(folder) !== folder) continue;
    opened.open(folder);
    fs.symlinkSync(target, path);
  }
  return [...paths];
}

function moveTo(aside: string): string[] {
  return ["-prune", "-exec", "/bin/sh", "-c", MOVE, aside, "{}", "+"];
}

/** The arguments by which `find` meets the new paths that have a dangerous name, or one from a rule. */
function searchFor(map: PathMap, before: Survey, writable: readonly string[]): string[] {
  const anyOf = (patterns: readonly string[]): string[] => [
    "(",
    ...patterns.flatMap((pattern) => ["-path", pattern, "-o"]),
    ...["-false", ")"],
  ];
  const exactly = (path: string): string => path.replace(/[*?[\\]/g, "\\$&");
  const named = [...map.reserved, ...map.hidden]
    .filter(
      ({ path, depth }) => depth === 0 && isWithin(writable, path) && map.at(path).may !== "write",
    )
    .map(({ path }) => exactly(path));
  const tops = writable.filter((path) => before.mounts.get(dirname(path)) !== "write");
  const known = anyOf([...before.guarded.keys()].map(exactly));
  return [
    ...tops,
    ...known,
    "-prune",
    "-o",
    ...["-type", "d", "!", "-perm", "-500", "-exec", "/bin/sh", "-c", OPEN, "{}", ";", "-false"],
    "-o",
    ...anyOf([...DANGEROUS.map((name) => `*/${name}`), ...named]),
  ];
}
