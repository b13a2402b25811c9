/**
 * Which settings only tighten the rules. Those apply without trust, and from the folders above.
 * A setting that is not known to tighten is withheld.
 */

import { MODE_NAMES } from "../../governance/modes/index.ts";
import { ROLES, type Role } from "../../governance/roles/index.ts";
import { type Permissions, ruleFor } from "../../governance/rules/index.ts";
import { DEFAULT_MAX_TURNS } from "../../kernel/loop/stops.ts";
import type { Risk } from "../../kernel/tool.ts";
import { tighterSandbox } from "../../platform/sandbox-setting.ts";
import { isObject } from "../../schema/values.ts";
import type { Layer, Values } from "./config-schema.ts";

/**
 * Keeps the settings in `values` that are known only to tighten `below`, and lists the others.
 * `trusted` are the layers that are wholly in force, whether below or above.
 */
export function tightenOnly(
  values: Values,
  below: Values,
  trusted: readonly Layer[],
): { values: Values; withheld: string[] } {
  const modes = MODE_NAMES as readonly string[];
  const atMost = (key: string, usual = Infinity): unknown =>
    Number(values[key]) <= Number(below[key] ?? usual) ? values[key] : undefined;
  const roles = Object.entries(values.roles ?? {}).map(([name, role]) => {
    const { maxRisk = "L3", tools } = { ...ROLES[name], ...below.roles?.[name] };
    const isListed = (name: string): boolean => ruleFor({ name }, tools) !== undefined;
    const narrower = {
      prompt: role.prompt,
      maxRisk: role.maxRisk && role.maxRisk <= maxRisk ? role.maxRisk : undefined,
      tools: !tools || role.tools?.every(isListed) ? role.tools : undefined,
      permissions: restrictions(role.permissions),
    };
    return [name, narrower];
  });

  const isStricter = modes.indexOf(values.mode ?? "") <= modes.indexOf(below.mode ?? "default");
  const safe = {
    $schema: values.$schema,
    mode: isStricter ? values.mode : undefined,
    role: isNarrowerRole(values.role, below, trusted) ? values.role : undefined,
    roles: Object.fromEntries(roles),
    permissions: restrictions(values.permissions),
    sandbox: tighterSandbox(values.sandbox, below.sandbox),
    maxTurns: atMost("maxTurns", DEFAULT_MAX_TURNS),
    deadlineMs: atMost("deadlineMs"),
    tokenBudget: atMost("tokenBudget"),
    contextWindow: atMost("contextWindow"),
  };
  return { values: JSON.parse(JSON.stringify(safe)), withheld: missingFrom(safe, values) };
}

/** One role replaces another, so the old one must have no limit that the new one lacks. */
export function isNarrowerRole(
  role: string | undefined,
  below: Values,
  trusted: readonly Layer[],
): boolean {
  if (role === undefined || hasAllowRules(role, trusted)) return false;
  if (below.role === undefined) return true;
  const tables = [ROLES, below.roles, ...trusted.map(({ values }) => values.roles)];
  const definitions = (name: string): Role[] => tables.flatMap((table) => table?.[name] ?? []);
  const risks = (name: string): Risk[] => definitions(name).flatMap((each) => each.maxRisk ?? []);
  const hasRules = definitions(below.role).some(({ tools, permissions }) => tools ?? permissions);
  // Layers may disagree on a role's limit. This takes the new one's highest and the old one's lowest.
  return !hasRules && (risks(role).sort().at(-1) ?? "L3") <= (risks(below.role).sort()[0] ?? "L3");
}

/** Naming such a role would put its allow rules in force. */
function hasAllowRules(role: string | undefined, layers: readonly Layer[]): boolean {
  return layers.some(({ values }) => {
    const { allowTools, commands, destinations } = values.roles?.[role ?? ""]?.permissions ?? {};
    return [allowTools, commands?.allow, destinations].some((list) => list?.length);
  });
}

function restrictions({
  denyTools,
  untrusted,
  paths = {},
  commands = {},
}: Permissions = {}): Permissions {
  return {
    denyTools,
    untrusted,
    paths: { deny: paths.deny, readOnly: paths.readOnly, writable: paths.writable },
    commands: { deny: commands.deny, ask: commands.ask },
  };
}

/** The dotted names of what `whole` has and `part` lacks. Empty lists ask for nothing. */
function missingFrom(part: unknown, whole: unknown, path = ""): string[] {
  const isEmpty = typeof whole === "object" && Object.keys(whole ?? {}).length === 0;
  if (part === undefined) return isEmpty ? [] : [path.slice(1)];
  if (!isObject(part) || !isObject(whole)) return [];
  return Object.keys(whole).flatMap((key) => missingFrom(part[key], whole[key], `${path}.${key}`));
}
