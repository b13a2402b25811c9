/**
 * The three links that judge what a call touches. A tool only declares its paths and its command,
 * so a user's tool is held to the same rules as ours without a line of checking of its own.
 *
 * This is policy, not a sandbox: a program that is allowed to start can do what its user can.
 */

import type { Link } from "../../../kernel/chain.ts";
import type { Answer } from "../../../kernel/outcome.ts";
import { type Risk, riskOf } from "../../../kernel/tool.ts";
import type { Call } from "../../call.ts";
import { accessOf } from "../../call.ts";
import { cite, type Permissions } from "../rules.ts";
import { type CommandLine, readCommandLine } from "./command-line.ts";
import { type CommandPaths, pathsOf } from "./command-paths.ts";
import {
  type CommandPattern,
  catches,
  isCovered,
  MAYBE,
  matchesLiterally,
  parseCommandPattern,
  YES,
} from "./command-patterns.ts";
import { isChanged, PathRules, type Target } from "./paths.ts";
import type { Places } from "./places.ts";

export interface Scope {
  readonly sensitivePaths: Link<Call>;
  readonly pathRules: Link<Call>;
  readonly commandRules: Link<Call>;
  /** A command line that allow rules wholly cover counts as L2. */
  riskOf(call: Call): Risk;
}

interface Footprint extends CommandPaths {
  readonly rules: PathRules;
  readonly line?: CommandLine;
}

type Rule = CommandPattern & { readonly cited: string };

/** Throws if a command rule is malformed. Without `places`, a call that touches paths is denied. */
export function createScope(sets: readonly Permissions[], places?: Places): Scope {
  const deny = rulesOf(sets, "deny");
  const ask = rulesOf(sets, "ask");
  const allow = rulesOf(sets, "allow");
  const hasPathRules = sets.some(({ paths }) => paths?.deny?.length);
  const hasRules = hasPathRules || deny.length + ask.length > 0;

  // Five links ask about one call, and the disk should be asked once.
  const footprints = new WeakMap<Call, Footprint | undefined>();
  function footprintOf(call: Call): Footprint | undefined {
    if (!call.tool.access) return undefined;
    if (!footprints.has(call)) footprints.set(call, measure(call, sets, places));
    return footprints.get(call);
  }

  function pathLink(name: string, check: "sensitive" | "forbidden"): Link<Call> {
    const answer = (call: Call): Answer | undefined => {
      const { rules, targets = [] } = footprintOf(call) ?? {};
      for (const target of targets) {
        const reason = rules?.[check](target);
        if (reason) return { verdict: "deny", reason };
      }
      return undefined;
    };
    return { name, answer };
  }

  function isPreApproved({ line, unknown, targets, rules }: Footprint): boolean {
    if (!line || line.unreadable || unknown || line.top.length === 0) return false;
    if (targets.some((target) => isChanged(target) && !rules.isInRoots(target))) return false;
    return allow.length > 0 && line.top.every((command) => isCovered(command, allow));
  }

  function judgeCommand(call: Call): Answer | undefined {
    const footprint = footprintOf(call);
    if (!footprint?.line) return undefined;
    const { line, unknown, targets } = footprint;
    const caught = (rules: readonly Rule[], sure: number): string | undefined =>
      rules.find((rule) => line.all.some(({ words }) => catches(rule, words) === sure))?.cited;

    const denied = caught(deny, YES);
    const asked = caught(ask, YES);
    if (denied) return { verdict: "deny", reason: `the command matches ${denied}` };
    if (asked) return { verdict: "ask", reason: `the command matches ${asked}` };
    const suspected = caught([...deny, ...ask], MAYBE);
    if (suspected) return { verdict: "ask", reason: `the command might match ${suspected}` };
    if (line.unreadable && hasRules) {
      return { verdict: "ask", reason: `the rules cannot see all of it: ${line.unreadable}` };
    }
    if (unknown === "redirects" || (unknown && hasPathRules)) {
      return { verdict: "ask", reason: "it uses a path that is only known when it runs" };
    }
    // A redirect that writes is a write like any other, and the mode may have a question about it.
    if (!isPreApproved(footprint) || targets.some(({ use }) => use === "write")) return undefined;
    const used = allow.filter((rule) =>
      line.all.some(({ assignments, words }) => matchesLiterally(rule, [...assignments, ...words])),
    );
    return {
      verdict: "allow",
      reason: `it is covered by ${used.map((rule) => rule.cited).join(", ")}`,
    };
  }

  return {
    sensitivePaths: pathLink("sensitive_paths", "sensitive"),
    pathRules: pathLink("path_rules", "forbidden"),
    commandRules: { name: "command_rules", answer: judgeCommand },
    riskOf(call) {
      const footprint = riskOf(call.tool) === "L3" && footprintOf(call);
      return footprint && isPreApproved(footprint) ? "L2" : riskOf(call.tool);
    },
  };
}

function measure(call: Call, sets: readonly Permissions[], places?: Places): Footprint | undefined {
  const access = accessOf(call);
  if (access instanceof Promise) throw new Error("access() must not be async");
  const { reads = [], writes = [], command, ...others } = access ?? {};
  const [stray] = Object.keys(others);
  if (stray) throw new Error(`access() gives reads, writes and command, but not "${stray}"`);
  if (reads.length + writes.length === 0 && command === undefined) return undefined;
  if (!places) throw new Error('this harness was given no "places" to look paths up in');
  const line = command === undefined ? undefined : readCommandLine(command);
  const { targets = [], unknown } = line ? pathsOf(line, places) : {};
  const declared = [
    ...reads.map((path): Target => ({ path, use: "read" })),
    ...writes.map((path): Target => ({ path, use: "write" })),
  ];
  return { rules: new PathRules(places, sets), line, unknown, targets: [...declared, ...targets] };
}

function rulesOf(sets: readonly Permissions[], list: "deny" | "ask" | "allow"): Rule[] {
  return sets.flatMap((set) =>
    (set.commands?.[list] ?? []).map((text) => ({
      ...parseCommandPattern(text),
      cited: cite(`commands.${list}`, text, set),
    })),
  );
}
