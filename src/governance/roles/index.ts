/**
 * The link `role`: which tools and risks are ruled out for an agent, whatever the mode. Lesson 6.
 */
import { riskOfCall } from "../../kernel/call/links.ts";
import { checkSettings, RISK } from "../../kernel/declarations.ts";
import type { Hooks, Kernel, Part, Settings } from "../../kernel/part.ts";
import type { SessionRecord } from "../../kernel/record/record.ts";
import { didYouMean } from "../../kernel/suggest.ts";
import { type Risk, riskOf, type Tool } from "../../kernel/tool.ts";
import { LIST, only, TEXT } from "../../schema/shapes.ts";
import type { JsonObject } from "../../schema/values.ts";
import { listsOf, oneOrMore, type Permissions, ruleFor } from "../rules/index.ts";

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

declare module "../../kernel/part.ts" {
  interface Settings {
    readonly role?: string;
    readonly roles?: Readonly<Record<string, Role>>;
  }
}
declare module "../../kernel/record/record.ts" {
  interface Opener {
    readonly role?: string;
  }
}
declare module "../../kernel/record/events.ts" {
  interface SessionStarted {
    role?: string;
  }
  interface CallProposed {
    role?: string;
  }
}

export const roles: Part = {
  name: "roles",
  declares: {
    settings: { role: TEXT, roles: true },
    opener: ["role"],
    events: ["session_started.role"],
  },
  start(kernel) {
    const { parts, settings } = kernel;
    const schema = rolesSchema(oneOrMore(listsOf(parts, "role")));
    checkSettings({ roles: schema }, { roles: settings.roles });
    roleNamed(settings.role, settings.roles);
    return hooksFor(kernel);
  },
};

function hooksFor(kernel: Kernel): Hooks {
  const { settings, all } = kernel;
  const names = Object.keys(settings.roles ?? {});
  const ownRules = new Map(names.map((name) => [name, rulesOfRole(name, settings)]));
  const nameOf = (session: SessionRecord): string | undefined => roleNameOf(kernel, session);
  const roleOf = (session: SessionRecord): Role => roleNamed(nameOf(session), settings.roles);
  const recorded = (_: unknown, session: SessionRecord) => ({ role: nameOf(session) });

  /** A call that runs a command can be less risky than its tool. */
  function rulesOut(tool: Tool, session: SessionRecord): boolean {
    const role = roleOf(session);
    if (!objectionTo(role, tool, riskOf(tool))) return false;
    const lower = all("leastRisk").flatMap((least) => least(tool, session) ?? []);
    return lower.every((risk) => objectionTo(role, tool, risk));
  }

  return {
    link: {
      name: "role",
      answer(call) {
        const name = nameOf(call.under);
        const objection = name && objectionTo(roleOf(call.under), call.tool, riskOfCall(call));
        return objection
          ? { verdict: "deny", reason: `the role "${name}" ${objection}` }
          : undefined;
      },
    },
    moreRules: (session) =>
      session ? (ownRules.get(nameOf(session) ?? "") ?? []) : [...ownRules.values()].flat(),
    onlyReads: (session) => roleOf(session).maxRisk === "L1",
    hides: (tool, { lineage }) => lineage.some((each) => rulesOut(tool, each)),
    prompt: (session) => roleOf(session).prompt,
    fields: { session_started: recorded, call_proposed: recorded },
    opens(session, { role = nameOf(session) }) {
      roleOf(session);
      if (role === nameOf(session)) return;
      throw new Error(`The session "${session.name}" is open under another role. Close it first.`);
    },
  };
}

export function roleNameOf({ settings }: Kernel, session: SessionRecord): string | undefined {
  return session.opener.role ?? settings.role ?? session.state.started?.role;
}

function objectionTo(role: Role, tool: Tool, risk: Risk): string | undefined {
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

/** The rules that a role has beside the general ones. Throws if there is no such role. */
export function rulesOfRole(name: string | undefined, { roles }: Settings): Permissions[] {
  return [roleNamed(name, roles).permissions ?? []].flat().map((set) => ({
    ...set,
    source: `the role "${name}"${set.source ? ` of ${set.source}` : ""}`,
  }));
}

/** The schema of the setting `roles`, given that of a role's `permissions`. */
export function rolesSchema(permissions: JsonObject): JsonObject {
  const role = only({ prompt: TEXT, tools: LIST, maxRisk: RISK, permissions });
  return { type: "object", additionalProperties: role };
}
