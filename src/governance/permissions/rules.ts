/** The rules that a user writes, and the two links that judge a call by its tool's name. */
import type { Tool } from "../../kernel/tool.ts";
import type { Link } from "../steps/permissions.ts";
import { matchName } from "./wildcard.ts";

type List = readonly string[];

export interface Permissions {
  readonly denyTools?: List;
  readonly allowTools?: List;
  readonly paths?: { readonly [Kind in "deny" | "readOnly" | "writable" | "roots"]?: List };
  readonly commands?: { readonly [Kind in "deny" | "ask" | "allow"]?: List };
  /** Where these rules were written, so that a verdict can say. */
  readonly source?: string;
}

export function deniedTools(sets: readonly Permissions[]): Link {
  return toolList("denied_tools", sets, "denyTools", "deny");
}

export function allowedTools(sets: readonly Permissions[]): Link {
  return toolList("allowed_tools", sets, "allowTools", "allow");
}

function toolList(
  name: string,
  sets: readonly Permissions[],
  list: "denyTools" | "allowTools",
  verdict: "deny" | "allow",
): Link {
  return {
    name,
    answer({ tool }) {
      for (const set of sets) {
        const rule = ruleFor(tool, set[list]);
        if (rule) return { verdict, reason: `it matches ${cite(list, rule, set)}` };
      }
      return undefined;
    },
  };
}

/** The first pattern that names a tool. A tool that undoes another goes by that one's name. */
export function ruleFor(tool: Tool, patterns: List | undefined): string | undefined {
  return patterns?.find((pattern) => matchName(pattern, tool.undoFor ?? tool.name));
}

/** `paths.deny "secrets" in .bridle/settings.json` */
export function cite(list: string, rule: string, { source }: Permissions): string {
  return `${list} "${rule}"${source ? ` in ${source}` : ""}`;
}
