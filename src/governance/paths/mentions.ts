/**
 * Arguments that nobody has declared. Any of them may be a path, and most are not. So one is never
 * held to the workspace, but a rule that forbids it still applies.
 */
import type { Target } from "./paths.ts";
import { isInside, type Places } from "./places.ts";
import { MAX_TARGETS, spellings } from "../commands/word-paths.ts";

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
    // This leaves out a URL, a text too long for a path, and a plain word that names nothing here.
    if (spellings({ text: path, kind: "plain" }, "named", workspace, places).length === 0)
      return [];
    const real = places.resolve(path);
    // Many tools take the project's own folder, and that alone changes nothing that is in it.
    if (!mayChange || isInside(places, workspace, real))
      return [{ path, use: "named", isMention: true }];
    const isSurelyPath = /^(\/|~\/|\.\.?\/)/.test(path) || present.has(path.split("/")[0] ?? "");
    return [{ path, use: "removed", mayBeText: !isSurelyPath, isMention: true }];
  });
}
