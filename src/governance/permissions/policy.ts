/**
 * The standard permission chain, built from settings. There is one chain for each role. A
 * sub-agent's call is put to its parents' chains as well as its own, so it can never do more.
 */

import { type Heard, type Judgement, judge, type Link } from "../../kernel/chain.ts";
import { unlessThrown, type Verdict } from "../../kernel/outcome.ts";
import { type Access, type Risk, riskOf, type Tool } from "../../kernel/tool.ts";
import type { JsonObject } from "../../schema/values.ts";
import type { SessionRecord } from "../../kernel/record/record.ts";
import type { Call } from "../../kernel/call/call.ts";
import { exampleOf } from "../../schema/signature.ts";
import type { Settings } from "../settings.ts";
import { commandRules } from "../commands/link.ts";
import { flowLink, type ToolNamed } from "../flow/link.ts";
import { modeLink, modeOf } from "../modes/index.ts";
import { pathRules, sensitivePaths } from "../paths/links.ts";
import { onlyReads } from "../paths/reach.ts";
import { type Role, type Roles, roleLink, roleNamed, roleObjection, rulesFor } from "../roles/index.ts";
import { type Permissions, ruleFor } from "../rules/rules.ts";
import { sandboxLink } from "../sandbox/link.ts";
import { footprints } from "../paths/footprint.ts";
import type { Places } from "../paths/places.ts";
import { allowedTools, deniedTools } from "../tool-lists/index.ts";
import { toolPolicy } from "./tool-policy.ts";

interface Chain {
  readonly role: Role;
  readonly sets: readonly Permissions[];
  readonly links: readonly Link<Call>[];
}

export class Policy {
  readonly #settings: Settings;
  readonly #places: Places | undefined;
  readonly #toolNamed: ToolNamed;
  readonly #chains = new Map<string | undefined, Chain>();

  /** Throws if a rule is malformed. */
  constructor(settings: Settings, places: Places | undefined, toolNamed: ToolNamed) {
    this.#toolNamed = toolNamed;
    this.#settings = settings;
    this.#places = places;
    for (const name of [settings.role, ...Object.keys(settings.roles ?? {})]) this.#chain(name);
  }

  async judge(call: Call): Promise<Judgement> {
    const verdicts: Verdict[] = [];
    const heard: Heard[] = [];
    for (const name of call.session.roles) {
      // The path links remember what they find for each call object, so a new one looks afresh.
      const judgement = await judge(this.#chain(name).links, { ...call }, call.verdicts);
      verdicts.push(...judgement.verdicts);
      heard.push(...judgement.heard);
    }
    return { verdicts, heard };
  }

  /** Those of `tools` of which some call could be allowed. A model is not offered the others. */
  offered(tools: readonly Tool[], roles: Roles): readonly Tool[] {
    return tools.filter((tool) => roles.every((name) => mayAllow(this.#chain(name), tool)));
  }

  /** The sets of rules that hold for a session, under all of its roles. */
  rulesOf({ roles }: SessionRecord): readonly Permissions[] {
    return roles.flatMap((name) => this.#chain(name).sets);
  }

  /** Throws if there is no such role. */
  role(name: string | undefined): Role {
    return this.#chain(name).role;
  }

  #chain(name: string | undefined): Chain {
    const chain =
      this.#chains.get(name) ?? chainFor(name, this.#settings, this.#places, this.#toolNamed);
    this.#chains.set(name, chain);
    return chain;
  }
}

function chainFor(
  name: string | undefined,
  settings: Settings,
  places: Places | undefined,
  toolNamed: ToolNamed,
): Chain {
  const role = roleNamed(name, settings.roles);
  const sets = rulesFor(name, settings);
  const footprintOf = footprints(sets, places);
  const commands = commandRules(sets, footprintOf);
  function riskOfCall(call: Call): Risk {
    // Where only reads are allowed, the sandbox makes nothing writable.
    const isConfined = footprintOf(call)?.sandbox?.confined;
    const isRead = isConfined && onlyReads(settingsOf(call.session, settings), call.session.roles);
    return isRead ? "L1" : commands.riskOf(call);
  }
  const links = [
    sensitivePaths(footprintOf),
    roleLink(name, role, riskOfCall),
    deniedTools(sets),
    allowedTools(sets),
    pathRules(footprintOf),
    commands,
    sandboxLink(footprintOf),
    flowLink(sets, toolNamed, riskOfCall),
    toolPolicy,
    modeLink(settings.mode ?? "default", riskOfCall),
  ];
  return { role, sets, links };
}

/** The settings on permissions, with the mode that is in force for this session. */
export function settingsOf(session: SessionRecord, settings: Settings): Settings {
  const { permissions, roles } = settings;
  return { permissions, roles, mode: modeOf(session, settings.mode) };
}

function mayAllow({ role, sets }: Chain, tool: Tool): boolean {
  if (sets.some((set) => ruleFor(tool, set.denyTools))) return false;
  if (!roleObjection(role, tool, riskOf(tool))) return true;
  // A call that runs a command can be less risky than its tool.
  const { command, sandbox } = exampleAccess(tool) ?? {};
  if (sandbox) return !roleObjection(role, tool, "L1");
  const mayBeCovered = command !== undefined && sets.some((set) => set.commands?.allow?.length);
  return mayBeCovered && !roleObjection(role, tool, "L2");
}

/** What the tool says that a typical call would touch. */
export function exampleAccess(tool: Tool): Access | undefined {
  return unlessThrown(() => tool.access?.(exampleOf(tool.inputSchema) as JsonObject));
}
