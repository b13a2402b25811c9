/**
 * The standard permission chain, built from settings. There is one chain for each role. A
 * sub-agent's call is put to its parents' chains as well as its own, so it can never do more.
 */
import { type Judgement, judge, type Link } from "../../kernel/chain.ts";
import { riskOf, type Tool, type ToolContext } from "../../kernel/tool.ts";
import type { JsonObject } from "../../schema/values.ts";
import type { Call } from "../call.ts";
import { exampleOf } from "../gate/signature.ts";
import type { Settings } from "../settings.ts";
import { modeLink } from "./mode.ts";
import { type Role, roleLink, roleNamed, roleObjection } from "./role.ts";
import { type Permissions, ruleFor } from "./rules.ts";
import { createScope } from "./scope/links.ts";
import { PathRules } from "./scope/paths.ts";
import type { Places } from "./scope/places.ts";
import { allowedTools, deniedTools } from "./tool-lists.ts";
import { toolPolicy } from "./tool-policy.ts";

type Roles = readonly (string | undefined)[];

interface Chain {
  readonly role: Role;
  readonly sets: readonly Permissions[];
  readonly links: readonly Link<Call>[];
}

export class Policy {
  readonly #settings: Settings;
  readonly #places: Places | undefined;
  readonly #chains = new Map<string | undefined, Chain>();

  /** Throws if a rule is malformed. */
  constructor(settings: Settings, places?: Places) {
    this.#settings = settings;
    this.#places = places;
    for (const name of [settings.role, ...Object.keys(settings.roles ?? {})]) this.#chain(name);
  }

  async judge(call: Call): Promise<Judgement> {
    const all: Judgement[] = [];
    for (const name of call.session.roles) {
      // The path links remember what they find for each call object, so a new one looks afresh.
      all.push(await judge(this.#chain(name).links, { ...call }, call.verdicts));
    }
    const verdicts = all.flatMap((each) => each.verdicts);
    return { verdicts, heard: all.flatMap((each) => each.heard) };
  }

  /** Those of `tools` of which some call could be allowed. A model is not offered the others. */
  offered(tools: readonly Tool[], roles: Roles): readonly Tool[] {
    return tools.filter((tool) => roles.every((name) => mayAllow(this.#chain(name), tool)));
  }

  /** Throws if there is no such role. */
  role(name: string | undefined): Role {
    return this.#chain(name).role;
  }

  #chain(name: string | undefined): Chain {
    const chain = this.#chains.get(name) ?? chainFor(name, this.#settings, this.#places);
    this.#chains.set(name, chain);
    return chain;
  }
}

function chainFor(name: string | undefined, settings: Settings, places?: Places): Chain {
  const role = roleNamed(name, settings.roles);
  const sets = rulesFor(name, settings);
  const scope = createScope(sets, places);
  const links = [
    scope.sensitivePaths,
    roleLink(name, role, scope.riskOf),
    deniedTools(sets),
    allowedTools(sets),
    scope.pathRules,
    scope.commandRules,
    toolPolicy,
    modeLink(settings.mode ?? "default", scope.riskOf),
  ];
  return { role, sets, links };
}

/** The general rules, and the role's own. Throws if there is no such role. */
function rulesFor(name: string | undefined, { permissions = [], roles }: Settings): Permissions[] {
  const own = [roleNamed(name, roles).permissions ?? []].flat().map((set) => ({
    ...set,
    source: `the role "${name}"${set.source ? ` of ${set.source}` : ""}`,
  }));
  return [permissions, own].flat();
}

/** Says whether every one of `roles` may read a path. It looks at the disk only when it is used. */
export function readRule(
  settings: Settings,
  places: Places | undefined,
  roles: Roles,
): ToolContext["mayRead"] {
  const byRoot = new Map<string | undefined, PathRules[]>();
  return (path, root) => {
    if (!places) return false;
    const opened = { paths: { roots: root ? [root] : [] } };
    const rules =
      byRoot.get(root) ??
      roles.map((name) => new PathRules(places, [...rulesFor(name, settings), opened]));
    byRoot.set(root, rules);
    const target = { path, use: "read" } as const;
    return rules.every((each) => !each.sensitive(target) && !each.forbidden(target));
  };
}

function mayAllow({ role, sets }: Chain, tool: Tool): boolean {
  if (sets.some((set) => ruleFor(tool, set.denyTools))) return false;
  if (!roleObjection(role, tool, riskOf(tool))) return true;
  const mayBeCovered = sets.some((set) => set.commands?.allow?.length) && runsCommands(tool);
  return mayBeCovered && !roleObjection(role, tool, "L2");
}

function runsCommands(tool: Tool): boolean {
  try {
    return tool.access?.(exampleOf(tool.inputSchema) as JsonObject).command !== undefined;
  } catch {
    return false;
  }
}
