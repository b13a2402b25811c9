/**
 * Writes a file so that a crash leaves the old content or the new, never half: write a neighbour,
 * make it durable, rename it over the target.
 */

import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { unlessThrown } from "../governance/errors.ts";

/** For what only the user may read: journals, backups, trust records, mail. */
export const PRIVATE = { file: 0o600, folder: 0o700 };

/** An existing file keeps its mode and owner. Pass a real path: a symlink at `path` is replaced. */
export function writeAtomic(
  path: string,
  data: string | Uint8Array,
  { secret = false } = {},
): void {
  const folder = dirname(path);
  fs.mkdirSync(folder, { recursive: true, ...(secret && { mode: PRIVATE.folder }) });
  const old = fs.statSync(path, { throwIfNoEntry: false });
  // A rename asks only the folder's permission, and would replace a read-only file.
  if (old) fs.accessSync(path, fs.constants.W_OK);

  const temporary = join(folder, `.${randomUUID()}.tmp`);
  const file = fs.openSync(temporary, "wx", secret || old ? PRIVATE.file : 0o666);
  try {
    fs.writeFileSync(file, data);
    if (old && process.getuid?.() === 0) fs.fchownSync(file, old.uid, old.gid);
    if (old) fs.fchmodSync(file, old.mode);
    fs.fsyncSync(file);
    fs.renameSync(temporary, path);
  } finally {
    fs.closeSync(file);
    fs.rmSync(temporary, { force: true });
  }
  syncFolder(folder);
}

/** A file's name is stored in its folder, so it is not durable until the folder is. */
export function syncFolder(folder: string): void {
  // Some file systems cannot sync a folder, and there is no other way to ask.
  const handle = unlessThrown(() => fs.openSync(folder, "r"));
  if (handle === undefined) return;
  unlessThrown(() => fs.fsyncSync(handle));
  fs.closeSync(handle);
}
