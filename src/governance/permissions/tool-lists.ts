/** The links `denied_tools` and `allowed_tools`, which judge a call by its tool's name. */
import type { Link } from "../../kernel/chain.ts";
import type { Call } from "../call.ts";
import { cite, type Permissions, ruleFor } from "./rules.ts";

export function deniedTools(sets: readonly Permissions[]): Link<Call> {
  return toolList("denied_tools", sets, "denyTools", "deny");
}

export function allowedTools(sets: readonly Permissions[]): Link<Call> {
  return toolList("allowed_tools", sets, "allowTools", "allow");
}

function toolList(
  name: string,
  sets: readonly Permissions[],
  list: "denyTools" | "allowTools",
  verdict: "deny" | "allow",
): Link<Call> {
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
