/** What a project says at its root also holds for someone who starts in one of its subfolders. */
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { isEmptyFolder } from "./stat.ts";

/**
 * The folders from the repository's root down to `folder`, which is an absolute path. Outside a
 * repository it returns `folder` alone, because the folders above may belong to anyone.
 */
export function foldersFromRoot(folder: string): string[] {
  const folders = [folder];
  // In a worktree or a submodule, `.git` is a file.
  for (let current = folder; !isPresent(join(current, ".git")); ) {
    if (dirname(current) === current) return [folder];
    current = dirname(current);
    folders.unshift(current);
  }
  return folders;
}

/** While a confined command runs, an empty folder keeps the place of a missing protected file. */
export function isPresent(path: string): boolean {
  return existsSync(path) && !isEmptyFolder(path);
}
