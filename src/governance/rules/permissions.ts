/** A set of rules as a user writes it, and how a verdict cites one. Each part adds its own lists. */
import { matchName } from "./wildcard.ts";

export type List = readonly string[];

export interface Permissions {
  /** Where these rules were written, so that a verdict can say. */
  readonly source?: string;
}

/** A tool may carry the name of a group, such as its server. A rule for the group covers it. */
export const GROUP: unique symbol = Symbol.for("bridle.group");

export interface Nameable {
  readonly name: string;
  readonly undoFor?: string;
  readonly [GROUP]?: string;
}

/** The first pattern that names a tool. A tool that undoes another goes by that one's name. */
export function ruleFor(tool: Nameable, patterns: List | undefined): string | undefined {
  const { name, undoFor, [GROUP]: group } = tool;
  // `*_read` is about how a tool's name ends, and not about a group that happens to end so.
  const namesGroup = (pattern: string): boolean =>
    group !== undefined && !pattern.startsWith("*") && matchName(pattern, group);
  return patterns?.find((pattern) => matchName(pattern, undoFor ?? name) || namesGroup(pattern));
}

/** `paths.deny "secrets" in .bridle/settings.json` */
export function cite(list: string, rule: string, { source }: Permissions): string {
  return `${list} "${rule}"${source ? ` in ${source}` : ""}`;
}

/** "é" can be one character or two, and whoever writes a rule cannot see which a name has. */
export function unicodeForms(rule: string): string[] {
  return [...new Set([rule, rule.normalize("NFC"), rule.normalize("NFD")])];
}
