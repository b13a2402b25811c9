/** Which paths a repository tracks. Git is asked again only when its index has changed. */
import { dirname, join } from "node:path";
import { trackedFiles } from "./git.ts";
import type { Repository } from "./repository.ts";
import { stampOf, statOf } from "./stat.ts";

export interface Tracked {
  /** Changes whenever the index does. */
  readonly stamp: string;
  readonly files: readonly string[];
  /** Those files, and every folder that leads to one. All paths are absolute. */
  readonly paths: ReadonlySet<string>;
}

const known = new Map<string, Tracked>();

export function trackedIn({ root, gitDir }: Repository): Tracked {
  const stats = statOf(join(gitDir, "index"));
  const stamp = stats ? stampOf(stats) : "";
  const last = known.get(gitDir);
  if (last?.stamp === stamp) return last;
  const files = stats ? trackedFiles(root, gitDir).map((file) => join(root, file)) : [];
  const paths = new Set(files);
  for (const path of paths) if (path !== root) paths.add(dirname(path));
  known.set(gitDir, { stamp, files, paths });
  return { stamp, files, paths };
}
