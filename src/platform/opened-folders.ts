/**
 * A command may leave a folder read-only or shut, and then only root can work in it. Its owner may
 * change its mode, so this opens such folders for a moment and gives them their modes back.
 */
import fs from "node:fs";
import { unlessThrown } from "../governance/errors.ts";
import { statOf } from "./stat.ts";

const OWNER_ALL = 0o700;

export class OpenedFolders {
  readonly #modes = new Map<string, number>();

  /** Returns whether it changed the folder's mode. It never throws, and follows no symlink at the end. */
  open(folder: string): boolean {
    const mode = modeOf(folder);
    if (mode === undefined || (mode & OWNER_ALL) === OWNER_ALL || this.#modes.has(folder))
      return false;
    this.#modes.set(folder, mode);
    unlessThrown(() => fs.chmodSync(folder, mode | OWNER_ALL));
    return modeOf(folder) !== mode;
  }

  /** For a folder that has been given the mode that it should keep. */
  forget(folder: string): void {
    this.#modes.delete(folder);
  }

  /** The innermost goes first, while the way to it is still open. */
  close(): void {
    for (const [folder, mode] of [...this.#modes].sort(([a], [b]) => b.length - a.length)) {
      if (modeOf(folder) !== undefined) unlessThrown(() => fs.chmodSync(folder, mode));
    }
    this.#modes.clear();
  }
}

function modeOf(folder: string): number | undefined {
  const stats = statOf(folder, fs.lstatSync);
  return stats?.isDirectory() ? stats.mode : undefined;
}
