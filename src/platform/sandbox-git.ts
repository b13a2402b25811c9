/**
 * To Git, a tracked file that cannot be read looks changed. So a command gets a copy of the index in
 * which each withheld file is marked as one not to look at. The user's own index is never written.
 */
import fs from "node:fs";
import { dirname, join, relative } from "node:path";
import { git } from "./git.ts";
import { sha256 } from "./hash.ts";
import { type Repository, repositoryOf } from "./repository.ts";
import { isWithin } from "./sandbox-mounts.ts";
import { trackedIn } from "./tracked.ts";

/** Returns each index that needs a copy, after that copy. They are kept in `folder`. */
export async function trueIndexes(
  withheld: readonly string[],
  folder: string,
): Promise<[copy: string, index: string][]> {
  const repositories = new Map<string, Repository>();
  for (const above of new Set(withheld.map((path) => dirname(path)))) {
    const repository = repositoryOf(above);
    if (repository) repositories.set(repository.gitDir, repository);
  }
  const pairs: [string, string][] = [];
  for (const repository of repositories.values()) {
    if (isWithin(withheld, repository.gitDir)) continue;
    const copy = await copyFor(repository, withheld, folder);
    if (copy) pairs.push([copy, join(repository.gitDir, "index")]);
  }
  return pairs;
}

/** What each copy was made from. */
const made = new Map<string, string>();

async function copyFor(
  repository: Repository,
  withheld: readonly string[],
  folder: string,
): Promise<string | undefined> {
  const { root, gitDir } = repository;
  const { stamp, files, paths } = trackedIn(repository);
  const tracked = withheld.filter((path) => paths.has(path));
  if (tracked.length === 0) return undefined;
  const copy = join(folder, `index-${sha256(gitDir).slice(0, 16)}`);
  const source = JSON.stringify([stamp, tracked]);
  if (made.get(copy) === source && fs.existsSync(copy)) return copy;

  const draft = `${copy}.${process.pid}.${performance.now()}`;
  const hidden = files.filter((file) => isWithin(tracked, file));
  const input = hidden.map((file) => `${relative(root, file)}\0`).join("");
  // Git compares a file's time with that of the index, so the copy keeps it.
  fs.cpSync(join(gitDir, "index"), draft, { preserveTimestamps: true });
  try {
    const env = { GIT_DIR: gitDir, GIT_INDEX_FILE: draft };
    const settings = await withoutFilters(root, gitDir);
    await git([...settings, "update-index", "--skip-worktree", "-z", "--stdin"], {
      cwd: root,
      env,
      input,
    });
    fs.renameSync(draft, copy);
    made.set(copy, source);
    return copy;
  } catch {
    // Git refuses a file that is in the middle of a merge. Its status is "unmerged" in any case.
    fs.rmSync(draft, { force: true });
    return undefined;
  }
}

/** Writing an index can run a repository's filters, and this runs outside the sandbox. */
async function withoutFilters(root: string, gitDir: string): Promise<string[]> {
  const names = await git(["config", "--list", "--name-only", "-z"], {
    cwd: root,
    env: { GIT_DIR: gitDir },
  });
  const filters = names
    .toString()
    .split("\0")
    .filter((name) => name.startsWith("filter."));
  if (filters.some((name) => name.includes("=")))
    throw new Error("a filter cannot be switched off");
  return filters.flatMap((name) => ["-c", `${name}=`]);
}
