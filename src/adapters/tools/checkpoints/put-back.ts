/** Takes a command's changes back, one path at a time. A path that has changed since is left alone. */
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { dirname, join } from "node:path";
import type { Places } from "../../../governance/paths/index.ts";
import { codeOf, describeFileError } from "../../../platform/errors.ts";
import type { Change } from "./difference.ts";
import { type Entry, entryAt, isAlike, isFile, isFolder, kindOf } from "./snapshot.ts";
import type { Store } from "./store.ts";

export interface PutBack {
  readonly done: readonly Change[];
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
  const due = await dueAmong(changes, where, left);
  function attempt({ path }: Change, act: (real: string) => void): void {
    const real = join(places.workspace, path);
    try {
      if (left.has(path)) return;
      if (!isDirect(real, places)) throw new Error("a symlink now leads to it");
      act(real);
    } catch (error) {
      left.set(path, describeFileError(error));
    }
  }

  // The command may have shut a folder that has to be worked in.
  const folders = due.filter(({ after }) => after && isFolder(after));
  for (const change of folders)
    attempt(change, (real) => fs.chmodSync(real, 0o700 | (change.after?.mode ?? 0)));
  for (const change of due.filter(({ after }) => after).reverse()) {
    attempt(change, (real) => clear(real, change));
  }
  const bytes = store.get(due.flatMap(({ before }) => (before && isFile(before) ? before : [])));
  for (const change of due) {
    const { before } = change;
    const content = before && isFile(before) ? (await bytes.next()).value : undefined;
    if (before) attempt(change, (real) => create(real, before, content));
  }
  for (const change of due.toReversed()) {
    const { before } = change;
    if (before && isFolder(before)) attempt(change, (real) => setAccess(real, before));
  }
  return { done: due.filter(({ path }) => !left.has(path)), left };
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
function clear(real: string, { before, after }: Change): void {
  if (!after || (before && kindOf(before) === kindOf(after))) return;
  try {
    if (isFolder(after)) fs.rmdirSync(real);
    else fs.unlinkSync(real);
  } catch (error) {
    // A new folder stays if it has files that are not recorded, or that someone has added.
    if (codeOf(error) !== "ENOTEMPTY" || before) throw error;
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
