/** Which of the texts that a session has read may be a third party's words. */
import type { Kernel } from "../../kernel/part.ts";
import type { SessionRecord } from "../../kernel/record/record.ts";
import type { Tool } from "../../kernel/tool.ts";
import { withValues } from "../../schema/values.ts";
import { exampleAccess, type List, type Permissions, ruleFor, rulesOf } from "../rules/index.ts";
import { ATTACHMENT, Flow } from "./state.ts";

declare module "../../kernel/tool.ts" {
  interface Tool<Input> {
    /** Its output can hold a third party's words: a page, a mail, a ticket. */
    readonly untrusted?: boolean;
  }
}
declare module "../rules/index.ts" {
  interface Permissions {
    /** Tools whose output can hold a third party's words. */
    readonly untrusted?: List;
  }
}

export function isUntrusted(
  tool: Pick<Tool, "name" | "untrusted">,
  sets: readonly Permissions[],
): boolean {
  return tool.untrusted === true || sets.some((set) => ruleFor(tool, set.untrusted));
}

/** Names the sources of untrusted text that the session has had, if any. Set `sends` for a call that does. */
export function untrustedSource(
  { tools }: Kernel,
  { root }: SessionRecord,
  sets: readonly Permissions[],
  sends = false,
): string | undefined {
  const { sources, untrusted } = root.state.of(Flow);
  const names = new Set(untrusted);
  for (const name of sources) {
    const isSoToday =
      name === ATTACHMENT
        ? sends || sets.some((set) => set.untrusted) || tools.list().some(concernsFlow)
        : isUntrusted(tools.get(name) ?? { name }, sets);
    if (isSoToday) names.add(name);
  }
  return names.size > 0 ? [...names].join(" and ") : undefined;
}

const concerns = new WeakMap<Tool, boolean>();

/** One such tool shows that the application cares where text comes from, or where it goes. */
function concernsFlow(tool: Tool): boolean {
  const isSo =
    concerns.get(tool) ?? (tool.untrusted === true || "sends" in withValues(exampleAccess(tool)));
  concerns.set(tool, isSo);
  return isSo;
}

/** The rules of a session and of all its parents. */
export function allRulesOf(kernel: Kernel, { lineage }: SessionRecord): Permissions[] {
  const sets: Permissions[] = [];
  for (const each of lineage) sets.push(...rulesOf(kernel, each));
  return sets;
}
