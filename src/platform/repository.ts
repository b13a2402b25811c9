/** What Bridle needs to know of the user's Git repository, without starting Git. */
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { unlessThrown } from "../governance/errors.ts";
import { isEmptyFolder, isFile } from "./stat.ts";
import { readBytes } from "./text.ts";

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

/** An empty folder is neither a repository nor a file of settings. */
export function isPresent(path: string): boolean {
  return existsSync(path) && !isEmptyFolder(path);
}

export interface Repository {
  /** The top of the working tree. */
  readonly root: string;
  /** Holds the index. */
  readonly gitDir: string;
  /** Holds the objects and the configuration. Only in a worktree is it another folder. */
  readonly commonDir: string;
}

/** The repository that `folder` is in, if there is one. */
export function repositoryOf(folder: string): Repository | undefined {
  const [root = folder] = foldersFromRoot(folder);
  const dotGit = join(root, ".git");
  if (!isPresent(dotGit)) return undefined;
  const gitDir = resolve(root, /^gitdir: (.*)/.exec(textOf(dotGit))?.[1]?.trim() ?? dotGit);
  const commonDir = resolve(gitDir, textOf(join(gitDir, "commondir")).trim());
  return { root, gitDir, commonDir };
}

/** The user's own Git configuration, and each file that it includes under any condition. */
export function userGitFiles(): string[] {
  return withIncludes([join(gitHome(), "config"), join(homedir(), ".gitconfig")]);
}

export function gitHome(): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git");
}

/** Every value of a key that names a path. The last is the one in force. `key` is in lower case. */
export function gitPaths(key: string, repository?: Repository): string[] {
  const own = repository ? withIncludes([join(repository.commonDir, "config")]) : [];
  const values = [...userGitFiles(), ...own].flatMap((file) => valuesOf(key, file));
  return values.map((value) => resolve(repository?.root ?? homedir(), value));
}

/** The folders that `core.hooksPath` names. Husky's hooks run the scripts in the folder above. */
export function hookFolders(workspace: string): string[] {
  const repository = repositoryOf(workspace);
  const named = repository ? gitPaths("hookspath", repository) : [];
  const folders = named.map((path) => (basename(path) === "_" ? dirname(path) : path));
  return folders.filter((folder) => folder !== repository?.root);
}

function withIncludes(files: readonly string[]): string[] {
  const all = new Set(files);
  for (const file of all) {
    for (const path of valuesOf("path", file)) all.add(resolve(dirname(file), path));
  }
  return [...all].filter(isFile);
}

function valuesOf(key: string, file: string): string[] {
  const lines = textOf(file).matchAll(
    /^\s*(?:\[\w+\]\s*)?(\w+)\s*=[ \t]*(?:"(.*)"|([^#;\r\n]*))/gm,
  );
  return [...lines]
    .filter(([, name]) => name?.toLowerCase() === key)
    .map(([, , quoted, bare = ""]) => (quoted ?? bare.trim()).replace(/^~(?=\/|$)/, homedir))
    .filter((value) => value !== "");
}

function textOf(path: string): string {
  return (isFile(path) && unlessThrown(() => readBytes(path).toString())) || "";
}
