/** The path rules, for a tool that comes across files as it runs and must ask about each one. */
import type { ToolContext } from "../../kernel/tool.ts";
import type { Permissions } from "../rules/index.ts";
import { type PathMap, strictest } from "./path-map.ts";
import { Scope, type Target } from "./paths.ts";
import type { Places } from "./places.ts";

declare module "../../kernel/tool.ts" {
  interface ToolContext {
    /**
     * For a tool that finds files as it goes: would a read of this one be allowed?
     * `root` is a folder that the user gave the tool, to count as one of `paths.roots`.
     */
    mayRead(path: string, root?: string): boolean;
    /** Would a write of this path be allowed? Never, if the mode or the role allows only reads. */
    mayWrite(path: string): boolean;
  }
}

export interface Reach extends Pick<ToolContext, "mayRead" | "mayWrite"> {
  /** For Bridle's own tools. It reaches their context, but is no part of the public type. */
  pathMap(): PathMap | undefined;
}

/** The rules of a session and of each of its parents, and whether any of them may only read. */
export type Standing = () => { sets: readonly (readonly Permissions[])[]; onlyReads: boolean };

/** What all of those rules allow. It looks at them, and at the disk, only when it is used. */
export function reachOf(places: Places | undefined, standing: Standing): Reach {
  const byRoot = new Map<string | undefined, Scope[]>();
  function may(target: Target, root?: string): boolean {
    if (!places) return false;
    const opened = { paths: { roots: root ? [root] : [] } };
    const rules =
      byRoot.get(root) ?? standing().sets.map((own) => new Scope(places, [...own, opened]));
    byRoot.set(root, rules);
    return rules.every((each) => !each.sensitive(target) && !each.forbidden(target));
  }
  return {
    mayRead: (path, root) => may({ path, use: "read" }, root),
    mayWrite: (path) => !standing().onlyReads && may({ path, use: "write" }),
    pathMap() {
      if (!places) return undefined;
      const { sets, onlyReads } = standing();
      const maps = sets.map((own) => new Scope(places, own).map());
      return {
        roots: [...new Set(maps.flatMap(({ roots }) => roots))],
        hidden: maps.flatMap(({ hidden }) => hidden),
        reserved: maps.flatMap(({ reserved }) => reserved),
        at: (path) =>
          strictest(
            onlyReads ? "read" : "write",
            maps.map((map) => map.at(path)),
          ),
      };
    },
  };
}
