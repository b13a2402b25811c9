/** The rules that a user writes, and how a verdict cites one. */
import type { Tool } from "../../kernel/tool.ts";
import { matchName } from "./wildcard.ts";

type List = readonly string[];

export interface Permissions {
  readonly denyTools?: List;
  readonly allowTools?: List;
  readonly paths?: { readonly [Kind in "deny" | "readOnly" | "writable" | "roots"]?: List };
  readonly commands?: { readonly [Kind in "deny" | "ask" | "allow"]?: List };
  /** Tools whose output can hold a third party's words. */
  readonly untrusted?: List;
  /** Destinations that are always in order, such as `*@shop.example`. */
  readonly destinations?: List;
  /** Where these rules were written, so that a verdict can say. */
  readonly source?: string;
}

/** The first pattern that names a tool. A tool that undoes another goes by that one's name. */
export function ruleFor(
  tool: Pick<Tool, "name" | "undoFor">,
  patterns: List | undefined,
): string | undefined {
  const name = tool.undoFor ?? tool.name;
  // `mcp__github` names a server, and so all of its tools.
  const isServer = (pattern: string): boolean => /^mcp__(?!.*__)/.test(pattern);
  return patterns?.find(
    (pattern) =>
      matchName(pattern, name) || (isServer(pattern) && matchName(`${pattern}__*`, name)),
  );
}

/** `paths.deny "secrets" in .bridle/settings.json` */
export function cite(list: string, rule: string, { source }: Permissions): string {
  return `${list} "${rule}"${source ? ` in ${source}` : ""}`;
}

/** "é" can be one character or two, and whoever writes a rule cannot see which a name has. */
export function unicodeForms(rule: string): string[] {
  return [...new Set([rule, rule.normalize("NFC"), rule.normalize("NFD")])];
}
