/**
 * A path rule from a folder above must cover the files that it covers there. So `gen/out`, written
 * two folders up, is read here as `../../gen/out`.
 */

import { expandBraces } from "../../governance/paths/glob.ts";
import type { Permissions } from "../../governance/rules/index.ts";

/** `up` leads from the workspace to the folder whose rules these are, such as `../..`. */
export function seenFromBelow(rules: Permissions | undefined, up: string): Permissions {
  const lists = Object.entries(rules?.paths ?? {}).map(([kind, patterns]) => [
    kind,
    patterns.flatMap((each) => expandBraces(each.trim())).flatMap((each) => moved(each, up)),
  ]);
  return { ...rules, paths: Object.fromEntries(lists) };
}

function moved(pattern: string, up: string): string[] {
  const sign = pattern.startsWith("!") ? "!" : "";
  const path = pattern.slice(sign.length);
  if (/^(\/|~(\/|$)|\$\{?HOME\}?\/)/.test(path)) return [pattern];
  const name = path.replace(/^\*\*\//, "");
  const isAtAnyDepth = name !== path || !/\/.|^\.\/?$/.test(path);
  if (!isAtAnyDepth) return [`${sign}${up}/${path}`];
  // The name may be that of a symlink up there, or of a folder between there and the workspace.
  return [`${sign}${up}/${name}`, `${sign}${up}/**/${name}`, pattern];
}
