/**
 * Arguments that nobody has declared. Any of them may be a path, and most are not. So one is never
 * held to the workspace, but a rule that forbids it still applies.
 */
import type { Access } from "../rules/index.ts";
import type { Target } from "./paths.ts";
import { isInside, type Places } from "./places.ts";

/** Under this key, an `Access` lists those of its `mentions` that may well be plain text. */
export const DOUBTFUL: unique symbol = Symbol.for("bridle.doubtful");
export type Doubting = Access & { readonly [DOUBTFUL]?: ReadonlySet<string> };

/** Each path costs a look at the disk. A call that has more than this is refused. */
export const MAX_TARGETS = 10_000;
/** No file system takes a longer path, so a longer word is only text. */
export const LONGEST_PATH = 4096;

/** Throws, and so denies the call, if there are too many to look up. */
export function mentionedPaths(
  texts: readonly string[],
  mayChange: boolean,
  places: Places,
): Target[] {
  if (texts.length > MAX_TARGETS) {
    throw new Error(`its arguments hold over ${MAX_TARGETS} texts that may be paths`);
  }
  const { workspace } = places;
  const present = new Set(places.list(workspace));
  return texts.flatMap((path): Target[] => {
    if (path === "" || path.length > LONGEST_PATH || isOnlyText(path, workspace, places)) return [];
    const real = places.resolve(path);
    // Many tools take the project's own folder, and that alone changes nothing that is in it.
    if (!mayChange || isInside(places, workspace, real))
      return [{ path, use: "named", isMention: true }];
    const isSurelyPath = /^(\/|~\/|\.\.?\/)/.test(path) || present.has(path.split("/")[0] ?? "");
    return [{ path, use: "removed", mayBeText: !isSurelyPath, isMention: true }];
  });
}

/** A URL is no path. Nor is the last word of `npm run build`, unless there is such a folder. */
export function isOnlyText(text: string, from: string, places: Places): boolean {
  if (/^(?!file:)\w+:\/\//.test(text)) return true;
  const isThere = (name: string): boolean => name.toLowerCase() === text.toLowerCase();
  return /^[\w-]+$/.test(text) && !places.list(from).some(isThere);
}
