/** The link `role`: which tools and risks are ruled out for an agent, whatever the mode. */
import type { Link } from "../../kernel/chain.ts";
import { didYouMean } from "../../kernel/suggest.ts";
import type { Risk, Tool } from "../../kernel/tool.ts";
import type { Call } from "../../kernel/call/call.ts";
import { toolRisk } from "../modes/index.ts";
import { type Permissions, ruleFor } from "../rules/rules.ts";

export interface Role {
  /** What a model in this role is told that it is for. */
  readonly prompt?: string;
  readonly tools?: readonly string[];
  readonly maxRisk?: Risk;
  readonly permissions?: Permissions | readonly Permissions[];
}

export const ROLES: Readonly<Record<string, Role>> = {
  reviewer: { maxRisk: "L1", prompt: "You review work. You can read, but not change anything." },
  developer: { maxRisk: "L2", prompt: "You do the work asked for, within the workspace." },
};

export function roleLink(name: string | undefined, role: Role, riskOfCall = toolRisk): Link<Call> {
  return {
    name: "role",
    answer(call) {
      const objection = roleObjection(role, call.tool, riskOfCall(call));
      return objection ? { verdict: "deny", reason: `the role "${name}" ${objection}` } : undefined;
    },
  };
}

export function roleObjection(role: Role, tool: Tool, risk: Risk): string | undefined {
  const { tools, maxRisk = "L3" } = role;
  if (tools && !ruleFor(tool, tools)) return `may call only: ${tools.join(", ") || "nothing"}`;
  return risk > maxRisk ? `goes up to ${maxRisk}, and this call is ${risk}` : undefined;
}

/** Without a name, a role that allows everything. Throws for a name that is no role. */
export function roleNamed(name: string | undefined, defined: typeof ROLES = {}): Role {
  if (name === undefined) return {};
  const names = Object.keys({ ...ROLES, ...defined });
  // Giving the reviewer a prompt of its own must not raise its `maxRisk`.
  if (names.includes(name)) return { ...ROLES[name], ...defined[name] };
  const hint = didYouMean(name, names) || ` The roles are: ${names.join(", ")}.`;
  throw new Error(`There is no role "${name}".${hint}`);
}

/** A session's role, after those of its parents. */
export type Roles = readonly (string | undefined)[];

/** The general rules, and the role's own. Throws if there is no such role. */
export function rulesFor(
  name: string | undefined,
  settings: { permissions?: Role["permissions"]; roles?: typeof ROLES },
): Permissions[] {
  const own = [roleNamed(name, settings.roles).permissions ?? []].flat().map((set) => ({
    ...set,
    source: `the role "${name}"${set.source ? ` of ${set.source}` : ""}`,
  }));
  return [settings.permissions ?? [], own].flat();
}
