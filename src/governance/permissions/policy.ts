/**
 * The standard permission chain, built from settings. There is one chain for each role, and a
 * sub-agent's call is put to its parents' chains as well as its own, so it can never do more.
 */

import type { Call, Verdict } from "../../kernel/pipeline.ts";
import { riskOf, stricter, type Tool, type ToolContext } from "../../kernel/tool.ts";
import type { JsonObject } from "../../schema/values.ts";
import { exampleOf } from "../gate/signature.ts";
import type { Settings } from "../settings.ts";
import { type Heard, judge, type Link } from "../steps/permissions.ts";
import { modeLink, type Role, roleLink, roleNamed, roleObjection } from "./modes.ts";
import { allowedTools, deniedTools, type Permissions, ruleFor } from "./rules.ts";
import { createScope, type Scope } from "./scope/links.ts";
import type { Places } from "./scope/places.ts";
import { toolPolicy } from "./tool-policy.ts";

type Roles = readonly (string | undefined)[];

interface Chain {
  readonly role: Role;
  readonly sets: readonly Permissions[];
  readonly scope: Scope;
  readonly links: readonly Link[];
  /** What is left of each list of tools. Every turn asks, and the lists seldom change. */
  readonly offers: WeakMap<readonly Tool[], readonly Tool[]>;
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

  async judge(call: Call, heard?: Heard): Promise<Verdict> {
    let strictest: Verdict | undefined;
    for (const name of call.session.roles) {
      strictest = stricter(strictest, await judge(this.#chain(name).links, call, heard));
    }
    return strictest as Verdict;
  }

  /** Those of `tools` of which some call could be allowed. A model is not offered the others. */
  offered(tools: readonly Tool[], roles: Roles): readonly Tool[] {
    return roles.reduce((left, name) => offeredBy(this.#chain(name), left), tools);
  }

  /** The read rule under some roles. It looks at the disk only if it is used. */
  reader(roles: Roles): ToolContext["mayRead"] {
    let byRoot: Map<string | undefined, ((path: string) => boolean)[]> | undefined;
    return (path, root) => {
      byRoot ??= new Map();
      const readers = byRoot.get(root) ?? roles.map((name) => this.#chain(name).scope.reader(root));
      byRoot.set(root, readers);
      return readers.every((mayRead) => mayRead(path));
    };
  }

  /** Throws if there is no such role. */
  role(name: string | undefined): Role {
    return this.#chain(name).role;
  }

  #chain(name: string | undefined): Chain {
    const known = this.#chains.get(name);
    if (known) return known;
    const { mode = "default", permissions = [], roles } = this.#settings;
    const role = roleNamed(name, roles);
    const own = [role.permissions ?? []].flat().map((set) => ({
      ...set,
      source: `the role "${name}"${set.source ? ` of ${set.source}` : ""}`,
    }));
    const sets = [permissions, own].flat();
    const scope = createScope(sets, this.#places);
    const links = [
      scope.sensitivePaths,
      roleLink(name, role, scope.riskOf),
      deniedTools(sets),
      allowedTools(sets),
      scope.pathRules,
      scope.commandRules,
      toolPolicy,
      modeLink(mode, scope.riskOf),
    ];
    this.#chains.set(name, { role, sets, scope, links, offers: new WeakMap() });
    return this.#chain(name);
  }
}

function offeredBy(chain: Chain, tools: readonly Tool[]): readonly Tool[] {
  const known = chain.offers.get(tools);
  if (known) return known;
  const offered = Object.freeze(tools.filter((tool) => mayAllow(chain, tool)));
  chain.offers.set(tools, offered);
  return offered;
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
