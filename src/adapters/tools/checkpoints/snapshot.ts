/**
 * The workspace's files at one moment. It looks at each file's size and times, so only those that
 * have changed since the last look need to be read.
 */
import { isUtf8 } from "node:buffer";
import fs from "node:fs";
import { unlessThrown } from "../../../governance/errors.ts";
import { type PathMap, type Spot, spotBelow } from "../../../governance/paths/path-map.ts";
import { Ignores } from "../ignores.ts";

export interface Entry extends Pick<fs.Stats, "mode" | "uid" | "gid" | "ino" | "size" | "ctimeMs"> {
  /** For a file, Git's name for its bytes. For a symlink, its target. */
  content?: string;
  /** Set if it had changed so lately that a second change could have the same time. */
  readonly isFresh?: boolean;
}

export interface Snapshot {
  /** By absolute path. */
  readonly entries: ReadonlyMap<string, Entry>;
  /**
   * What is not recorded, because Git ignores it, the rules withhold it or its name is not UTF-8.
   * No folder is entered.
   */
  readonly skipped: ReadonlyMap<string, Entry>;
}

/** A look at this many files takes a second, and the first record of this much a quarter of a minute. */
const MOST = { files: 200_000, bytes: 1e9 };

export const kindOf = ({ mode }: Entry): number => mode & fs.constants.S_IFMT;
export const isFile = (entry: Entry): boolean => kindOf(entry) === fs.constants.S_IFREG;
export const isFolder = (entry: Entry): boolean => kindOf(entry) === fs.constants.S_IFDIR;

interface Look {
  readonly map?: PathMap;
  /** Its entries are kept for the files that have not changed. */
  readonly last?: Snapshot;
  /** Set if a command ran since `last`. It may have changed what Git ignores, and that must not count. */
  readonly isAfter?: boolean;
}

/** New and changed files have no `content` yet. Returns `last` itself if nothing has changed. */
export function look(workspace: string, { map, last, isAfter }: Look): Snapshot {
  const entries = new Map<string, Entry>();
  const skipped = new Map<string, Entry>();
  let isSame = last !== undefined;

  function walk(folder: string, names: fs.Dirent[], ignores: Ignores, spot?: Spot): void {
    for (const [path, bytes] of notUtf8In(folder, names)) {
      const old = last?.skipped.get(path);
      const entry = entryAt(bytes, old);
      isSame &&= entry === old;
      if (entry) skipped.set(path, entry);
    }
    for (const { name } of names) {
      const path = `${folder}/${name}`;
      const old = last?.entries.get(path) ?? last?.skipped.get(path);
      const entry = entryAt(path, old);
      if (!entry) continue;
      isSame &&= entry === old;
      const next = map && spot && spotBelow(map, spot, path, name);
      const isIgnored =
        isAfter && old ? last?.skipped.has(path) : ignores.covers(path, isFolder(entry), name);
      const isWanted = name !== ".git" && !isIgnored && next?.may !== "nothing";
      const inside = isWanted && isFolder(entry) ? namesIn(path) : undefined;
      const isKept = isWanted && (isFolder(entry) ? inside !== undefined : isReadable(path, entry));
      (isKept ? entries : skipped).set(path, entry);
      if (inside && entries.size <= MOST.files)
        walk(path, inside, ignores.into(path, inside), next);
    }
  }
  const top = workspace.replace(/\/$/, "");
  walk(top, namesIn(workspace) ?? [], Ignores.within(workspace), map?.at(workspace));
  isSame &&= entries.size === last?.entries.size && skipped.size === last.skipped.size;
  return isSame && last ? last : { entries, skipped };
}

/** Says why a snapshot is too large to record, or returns `undefined`. */
export function excessOf({ entries }: Snapshot): string | undefined {
  let bytes = 0;
  for (const entry of entries.values()) if (isFile(entry)) bytes += entry.size;
  if (entries.size <= MOST.files && bytes <= MOST.bytes) return undefined;
  const limit = bytes > MOST.bytes ? `${MOST.bytes / 1e9} GB` : `${MOST.files} files`;
  return `the workspace has over ${limit} that Git does not ignore`;
}

/** Returns `old` if the path has not changed since. A change of content or mode moves `ctime`. */
export function entryAt(path: string | Buffer, old?: Entry): Entry | undefined {
  const stats = unlessThrown(() => fs.lstatSync(path, { throwIfNoEntry: false }));
  if (!stats) return undefined;
  const { mode, uid, gid, ino, size, ctimeMs } = stats;
  const isSame = old?.ino === ino && old.size === size && old.ctimeMs === ctimeMs;
  if (old && isSame && old.mode === mode && !old.isFresh) return old;
  // Some file systems keep whole seconds, and others the system's tick.
  const isFresh = stats.isFile() && Date.now() - ctimeMs < (ctimeMs % 1000 === 0 ? 2_000 : 20);
  const content = stats.isSymbolicLink() ? unlessThrown(() => fs.readlinkSync(path)) : undefined;
  return { mode, uid, gid, ino, size, ctimeMs, content, isFresh };
}

/** Whether two entries hold the same thing. One whose bytes were never read goes by its times. */
export function isAlike(a: Entry | undefined, b: Entry | undefined): boolean {
  if (!a || !b || a === b) return a === b;
  if (a.mode !== b.mode) return false;
  if (isFolder(a)) return true;
  return a.content && b.content
    ? a.content === b.content
    : a.ctimeMs === b.ctimeMs && a.ino === b.ino;
}

function isReadable(path: string, entry: Entry): boolean {
  if (entry.content !== undefined) return true;
  return (
    isFile(entry) && unlessThrown(() => fs.accessSync(path, fs.constants.R_OK) ?? true) === true
  );
}

/** No text can name such a path. Each comes as a text to show, with `\xff` for a byte, and as its bytes. */
function notUtf8In(folder: string, names: readonly fs.Dirent[]): [string, Buffer][] {
  if (!names.some(({ name }) => name.includes("\ufffd"))) return [];
  const hex = (byte: string): string => `\\x${byte.charCodeAt(0).toString(16)}`;
  return (unlessThrown(() => fs.readdirSync(`${folder}/`, "buffer")) ?? [])
    .filter((name) => !isUtf8(name))
    .map((name) => [
      `${folder}/${name.toString("latin1").replace(/[\x80-\xff]/g, hex)}`,
      Buffer.concat([Buffer.from(`${folder}/`), name]),
    ]);
}

function namesIn(folder: string): fs.Dirent[] | undefined {
  return unlessThrown(() => fs.readdirSync(folder, { withFileTypes: true }));
}
