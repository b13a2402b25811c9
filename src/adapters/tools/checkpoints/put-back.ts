/** Takes a command's changes back, one path at a time. A path that has changed since is left alone. */
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { dirname, join } from "node:path";
import type { Places } from "../../../governance/paths/index.ts";
import { codeOf, describeFileError } from "../../../platform/errors.ts";
import { OpenedFolders } from "../../../platform/opened-folders.ts";
import type { Change } from "./difference.ts";
import { type Entry, entryAt, isAlike, isFile, isFolder, kindOf } from "./snapshot.ts";
import type { Store } from "./store.ts";

export interface PutBack {
  readonly done: readonly Change[];
  /** The new folders that stay, because they are not empty. */
  readonly kept: readonly Change[];
  /** Why each of the other paths was left, unless it was already as before. */
  readonly left: ReadonlyMap<string, string>;
}

export interface Surroundings {
  readonly places: Places;
  readonly store: Store;
  mayWrite(path: string): boolean;
}

export async function putBack(changes: readonly Change[], where: Surroundings): Promise<PutBack> {
  const { places, store } = where;
  const left = new Map<string, string>();
  const kept = new Set<string>();
  const opened = new OpenedFolders();
  const due = await dueAmong(changes, where, left);
  function attempt({ path }: Change, act: (real: string) => void): void {
    const real = join(places.workspace, path);
    try {
      if (left.has(path)) return;
      if (!isDirect(real, places)) throw new Error("a symlink now leads to it");
      opened.open(dirname(real));
      act(real);
    } catch (error) {
      left.set(path, describeFileError(error));
    }
  }

  try {
    // The command may have shut a folder on the way to another.
    for (const change of due) if (change.after) attempt(change, (real) => opened.open(real));
    for (const change of due.filter(({ after }) => after).reverse()) {
      attempt(change, (real) => {
        if (clear(real, change) === "kept") kept.add(change.path);
      });
    }
    const bytes = store.get(due.flatMap(({ before }) => (before && isFile(before) ? before : [])));
    for (const change of due) {
      const { before } = change;
      const content = before && isFile(before) ? (await bytes.next()).value : undefined;
      if (before) attempt(change, (real) => create(real, before, content));
    }
    for (const change of due.toReversed()) {
      const { before } = change;
      if (!before || !isFolder(before)) continue;
      attempt(change, (real) => {
        setAccess(real, before);
        opened.forget(real);
      });
    }
  } finally {
    opened.close();
  }
  const done = due.filter(({ path }) => !left.has(path) && !kept.has(path));
  return { done, kept: due.filter(({ path }) => kept.has(path)), left };
}

/** The changes that still stand as the command left them. */
async function dueAmong(
  changes: readonly Change[],
  { places, store, mayWrite }: Surroundings,
  left: Map<string, string>,
): Promise<Change[]> {
  const now = new Map<string, Entry>();
  for (const { path, after } of changes) {
    const real = join(places.workspace, path);
    const entry = isDirect(real, places) ? entryAt(real, after) : undefined;
    if (entry) now.set(real, entry);
  }
  // An unreadable file then goes by its times alone.
  await store.put(now).catch(() => {});
  return changes.filter(({ path, before, after }) => {
    const real = join(places.workspace, path);
    if (isAlike(now.get(real), before)) return false;
    if (!isAlike(now.get(real), after)) left.set(path, "it has changed since");
    else if (!mayWrite(real)) left.set(path, "the rules forbid writing it");
    return !left.has(path);
  });
}

function isDirect(real: string, places: Places): boolean {
  return places.resolve(dirname(real)) === dirname(real);
}

/** Removes what the command left, unless the earlier thing can simply take its place. */
function clear(real: string, { before, after }: Change): "cleared" | "kept" {
  if (!after || (before && kindOf(before) === kindOf(after))) return "cleared";
  try {
    if (isFolder(after)) fs.rmdirSync(real);
    else fs.unlinkSync(real);
    return "cleared";
  } catch (error) {
    // A new folder stays if it has files that are not recorded, or that someone has added.
    if (codeOf(error) !== "ENOTEMPTY" || before) throw error;
    return "kept";
  }
}

function create(real: string, entry: Entry, bytes: Buffer | undefined): void {
  fs.mkdirSync(isFolder(entry) ? real : dirname(real), { recursive: true });
  if (isFolder(entry)) return;
  const draft = join(dirname(real), `.${randomUUID()}.tmp`);
  try {
    if (!isFile(entry)) fs.symlinkSync(entry.content ?? "", draft);
    else if (!bytes) throw new Error("its copy is missing from the checkpoint");
    else fs.writeFileSync(draft, bytes, { mode: 0o600 });
    if (isFile(entry)) setAccess(draft, entry);
    fs.renameSync(draft, real);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

function setAccess(path: string, { mode, uid, gid }: Entry): void {
  if (process.getuid?.() === 0) fs.chownSync(path, uid, gid);
  fs.chmodSync(path, mode);
}
