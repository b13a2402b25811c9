/**
 * The links `denied_tools` and `allowed_tools`, which judge a call by its tool's name. Lesson 5.
 */
import type { Link } from "../../kernel/chain.ts";
import type { Hearing, Part } from "../../kernel/part.ts";
import { LIST } from "../../schema/shapes.ts";
import { cite, type List, ruleFor, rulesOf } from "../rules/index.ts";

declare module "../rules/index.ts" {
  interface Permissions {
    readonly denyTools?: List;
    readonly allowTools?: List;
  }
}

export const toolLists: Part = {
  name: "tool-lists",
  declares: { rules: { denyTools: LIST, allowTools: LIST } },
  start: (kernel) => ({
    link: [
      toolList("denied_tools", "denyTools", "deny"),
      toolList("allowed_tools", "allowTools", "allow"),
    ],
    hides: (tool, { lineage }) =>
      lineage.some((each) => rulesOf(kernel, each).some((set) => ruleFor(tool, set.denyTools))),
  }),
};

function toolList(
  name: string,
  list: "denyTools" | "allowTools",
  verdict: "deny" | "allow",
): Link<Hearing> {
  return {
    name,
    answer({ kernel, under, tool }) {
      for (const set of rulesOf(kernel, under)) {
        const rule = ruleFor(tool, set[list]);
        if (rule) return { verdict, reason: `it matches ${cite(list, rule, set)}` };
      }
      return undefined;
    },
  };
}
