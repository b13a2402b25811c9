/** The links `sensitive_paths` and `path_rules`, which judge each path that a call would touch. */
import type { Link } from "../../kernel/chain.ts";
import type { Call } from "../../kernel/call/call.ts";
import type { FootprintOf } from "./footprint.ts";

/** The rules that nobody can switch off. */
export function sensitivePaths(footprintOf: FootprintOf): Link<Call> {
  return pathLink("sensitive_paths", "sensitive", footprintOf);
}

/** The user's rules. */
export function pathRules(footprintOf: FootprintOf): Link<Call> {
  return pathLink("path_rules", "forbidden", footprintOf);
}

const IF_TEXT = `. If that is no path, the user can list its argument under "text" in the settings`;

function pathLink(
  name: string,
  check: "sensitive" | "forbidden",
  footprintOf: FootprintOf,
): Link<Call> {
  return {
    name,
    answer(call) {
      const { rules, targets = [] } = footprintOf(call) ?? {};
      for (const target of targets) {
        const reason = rules?.[check](target);
        if (reason) return { verdict: "deny", reason: reason + (target.isMention ? IF_TEXT : "") };
      }
      return undefined;
    },
  };
}
