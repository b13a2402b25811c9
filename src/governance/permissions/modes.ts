/**
 * Two ways to say how much an agent may do without listing every tool, both in terms of risk. A
 * mode says what needs a question. A role says what is out of the question, whatever the mode.
 */
import type { Call } from "../../kernel/pipeline.ts";
import { didYouMean } from "../../kernel/suggest.ts";
import { type Answer, type Risk, riskOf, type Tool } from "../../kernel/tool.ts";
import type { Link } from "../steps/permissions.ts";
import { type Permissions, ruleFor } from "./rules.ts";

/** From the strictest to the loosest. */
export const MODES = {
  plan: { L1: "allow", L2: "deny", L3: "deny" },
  careful: { L1: "allow", L2: "ask", L3: "ask" },
  default: { L1: "allow", L2: "allow", L3: "ask" },
  auto: { L1: "allow", L2: "allow", L3: "allow" },
} as const satisfies Record<string, Record<Risk, Answer["verdict"]>>;

export type Mode = keyof typeof MODES;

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

/** A call can be less risky than its tool: see the command rules. */
type RiskOfCall = (call: Call) => Risk;
const toolRisk: RiskOfCall = (call) => riskOf(call.tool);

const VERBS = { allow: "runs", ask: "asks before", deny: "does not run" };

export function modeLink(mode: Mode, riskOfCall = toolRisk): Link {
  return {
    name: "mode",
    waivable: true,
    answer(call) {
      const risk = riskOfCall(call);
      const verdict = MODES[mode][risk];
      return { verdict, reason: `mode "${mode}" ${VERBS[verdict]} ${risk} calls` };
    },
  };
}

export function roleLink(name: string | undefined, role: Role, riskOfCall = toolRisk): Link {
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

/** Having no role narrows nothing. A role that does not exist throws. */
export function roleNamed(name: string | undefined, defined: typeof ROLES = {}): Role {
  if (name === undefined) return {};
  const names = Object.keys({ ...ROLES, ...defined });
  // Giving the reviewer a prompt of its own must not lift its ceiling.
  if (names.includes(name)) return { ...ROLES[name], ...defined[name] };
  const hint = didYouMean(name, names) || ` The roles are: ${names.join(", ")}.`;
  throw new Error(`There is no role "${name}".${hint}`);
}
