/** The links `denied_tools` and `allowed_tools`, which judge a call by its tool's name. */

import type { Link } from "../../kernel/chain.ts";
import { didYouMean } from "../../kernel/suggest.ts";
import type { Tool } from "../../kernel/tool.ts";
import type { Call } from "../../kernel/call/call.ts";
import type { Settings } from "../settings.ts";
import { cite, type Permissions, ruleFor } from "../rules/rules.ts";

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

/** Bridle's own tools that exist only with some setting. */
const OPTIONAL_TOOL =
  /^(delegate|load_skill|remember|recall|send_message|read_messages|search_knowledge|find_tools)$/;

export function namesNoTool(rule: string, tools: readonly Tool[]): boolean {
  return !OPTIONAL_TOOL.test(rule) && !tools.some((tool) => ruleFor(tool, [rule]));
}

/** Returns a notice for each rule that names no tool. Its author believes that it guards one. */
export function idleToolRules(settings: Settings, tools: readonly Tool[]): string[] {
  const roles = Object.values(settings.roles ?? {});
  const sets = [settings, ...roles].flatMap(({ permissions }) => permissions ?? []);
  const lists = sets.flatMap((set) => [set.denyTools, set.allowTools, set.untrusted]);
  const rules = [...lists, ...roles.map((role) => role.tools)].flatMap((list) => list ?? []);
  const names = tools.map(({ name }) => name);
  return [...new Set(rules)]
    .filter((rule) => namesNoTool(rule, tools))
    .map((rule) => `The rule "${rule}" matches no tool.${didYouMean(rule, names)}`);
}
