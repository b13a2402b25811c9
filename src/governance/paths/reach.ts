/** The path rules, for a tool that comes across files as it runs and must ask about each one. */
import type { FullContext } from "../../kernel/tool.ts";
import type { Settings } from "../settings.ts";
import { type Roles, roleNamed, rulesFor } from "../roles/index.ts";
import { type PathMap, strictest } from "./path-map.ts";
import { PathRules, type Target } from "./paths.ts";
import type { Places } from "./places.ts";

export interface Reach extends Pick<FullContext, "mayRead" | "mayWrite"> {
  /** For Bridle's own tools. It reaches their context, but is no part of the public type. */
  pathMap(): PathMap | undefined;
}

/** What every one of `roles` may do. It looks at the disk only when it is used. */
export function reachOf(settings: Settings, places: Places | undefined, roles: Roles): Reach {
  const byRoot = new Map<string | undefined, PathRules[]>();
  function may(target: Target, root?: string): boolean {
    if (!places) return false;
    const opened = { paths: { roots: root ? [root] : [] } };
    const rules =
      byRoot.get(root) ??
      roles.map((name) => new PathRules(places, [...rulesFor(name, settings), opened]));
    byRoot.set(root, rules);
    return rules.every((each) => !each.sensitive(target) && !each.forbidden(target));
  }
  return {
    mayRead: (path, root) => may({ path, use: "read" }, root),
    mayWrite: (path) => !onlyReads(settings, roles) && may({ path, use: "write" }),
    pathMap() {
      if (!places) return undefined;
      const maps = roles.map((name) => new PathRules(places, rulesFor(name, settings)).map());
      const most = onlyReads(settings, roles) ? "read" : "write";
      return {
        roots: [...new Set(maps.flatMap(({ roots }) => roots))],
        hidden: maps.flatMap(({ hidden }) => hidden),
        reserved: maps.flatMap(({ reserved }) => reserved),
        at: (path) =>
          strictest(
            most,
            maps.map((map) => map.at(path)),
          ),
      };
    },
  };
}

/** Whether the mode or one of the roles allows nothing above L1. */
export function onlyReads(settings: Settings, roles: Roles): boolean {
  const isReader = (name?: string): boolean => roleNamed(name, settings.roles).maxRisk === "L1";
  return settings.mode === "plan" || roles.some(isReader);
}
