/**
 * A relative path means nothing without its folder. So a list of rules carries the folder that it
 * was written for, and a tool the workspace that it was made for. Nothing moves either of them later.
 */
import type { Tool } from "../../kernel/tool.ts";
import type { List, Permissions } from "../rules/index.ts";

const FOLDER: unique symbol = Symbol.for("bridle.folder");

interface Anchored {
  readonly [FOLDER]?: string;
}

/** The same rules, whose relative paths start from `folder` in any workspace. */
export function anchored(rules: Permissions, folder: string): Permissions {
  const lists = Object.entries(rules.paths ?? {}).map(([kind, patterns]) => [
    kind,
    Object.assign([...patterns], { [FOLDER]: folder }),
  ]);
  return { ...rules, paths: Object.fromEntries(lists) };
}

/** Marks a tool that starts relative paths from `workspace`. */
export function madeFor(workspace: string, tool: Tool): Tool {
  return Object.assign({ [FOLDER]: workspace }, tool);
}

/** A real path. Returns `undefined` for what belongs to whichever workspace it is used in. */
export function folderOf(holder: List | Tool | undefined): string | undefined {
  return (holder as Anchored | undefined)?.[FOLDER];
}
