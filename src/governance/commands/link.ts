/**
 * The link `command_rules`. It judges the text of a command line, and cannot see what a program does
 * once it has started. That takes the sandbox.
 */

import type { Link } from "../../kernel/chain.ts";
import type { Answer } from "../../kernel/outcome.ts";
import { type Risk, riskOf } from "../../kernel/tool.ts";
import type { Call } from "../../kernel/call/call.ts";
import { cite, type Permissions, unicodeForms } from "../rules/rules.ts";
import type { CommandLine } from "./command-line.ts";
import {
  type CommandPattern,
  catches,
  isCovered,
  MAYBE,
  matchesLiterally,
  parseCommandPattern,
  YES,
} from "./command-patterns.ts";
import type { Footprint, FootprintOf } from "../paths/footprint.ts";
import { isChanged } from "../paths/paths.ts";

export interface CommandRules extends Link<Call> {
  /** A command line counts as L2 if it is confined, or if allow rules wholly cover it. */
  riskOf(call: Call): Risk;
}

type Rule = CommandPattern & { readonly cited: string };

const TOO_LARGE =
  "the command has too many commands, paths or levels of nesting to check. Split it into smaller ones";

/** Throws if a rule is malformed. */
export function commandRules(sets: readonly Permissions[], footprintOf: FootprintOf): CommandRules {
  const deny = rulesOf(sets, "deny");
  const ask = rulesOf(sets, "ask");
  const allow = rulesOf(sets, "allow");
  const hasPathRules = sets.some(({ paths }) => paths?.deny?.length);

  function judgeCommand(call: Call): Answer | undefined {
    const footprint = footprintOf(call);
    if (!footprint?.line) return undefined;
    const { line } = footprint;
    if (line.isTooLarge || footprint.hasTooManyPaths) return { verdict: "deny", reason: TOO_LARGE };

    const denied = ruleThatCatches(line, deny, YES);
    if (denied) return { verdict: "deny", reason: `the command matches ${denied}` };
    const asked = ruleThatCatches(line, ask, YES);
    if (asked) return { verdict: "ask", reason: `the command matches ${asked}` };
    const doubt = doubtAbout(footprint, line);
    if (doubt) return { verdict: "ask", reason: doubt };

    // A redirect that writes is a write like any other, and the mode may have a question about it.
    const writes = footprint.targets.some(({ use }) => use === "write");
    if (writes || !isPreApproved(footprint, allow)) return undefined;
    return { verdict: "allow", reason: `it is covered by ${rulesUsed(line, allow)}` };
  }

  /** Why a line that no rule is sure of still needs a question, if it does. */
  function doubtAbout(footprint: Footprint, line: CommandLine): string | undefined {
    const suspected = ruleThatCatches(line, [...deny, ...ask], MAYBE);
    if (suspected) return `the command might match ${suspected}`;
    // In the sandbox, the system holds a command to the path rules, whatever its text hides.
    const mayHidePath = !footprint.sandbox?.confined;
    if (line.unreadable && (deny.length + ask.length > 0 || (hasPathRules && mayHidePath))) {
      return `the rules cannot see all of it: ${line.unreadable}`;
    }
    if (!mayHidePath) return undefined;
    const { unknown } = footprint;
    const hidesPath = unknown === "redirects" || (unknown && hasPathRules);
    return hidesPath ? "it uses a path that is only known when it runs" : dangerOf(footprint);
  }

  return {
    name: "command_rules",
    answer: judgeCommand,
    riskOf(call) {
      const footprint = riskOf(call.tool) === "L3" && footprintOf(call);
      const isTame = footprint && (footprint.sandbox?.confined ?? isPreApproved(footprint, allow));
      return isTame ? "L2" : riskOf(call.tool);
    },
  };
}

/** Whether `patterns` cover every command of the line, and it changes nothing outside the roots. */
export function isPreApproved(
  { line, unknown, targets, rules, hasTooManyPaths }: Footprint,
  patterns: readonly CommandPattern[],
): boolean {
  if (!line || line.unreadable || unknown || hasTooManyPaths || line.top.length === 0) return false;
  if (targets.some((target) => isChanged(target) && !rules.isInRoots(target))) return false;
  return patterns.length > 0 && line.top.every((command) => isCovered(command, patterns));
}

/** Cites the first rule that catches some command of the line, with just this certainty. */
function ruleThatCatches(
  line: CommandLine,
  rules: readonly Rule[],
  sure: number,
): string | undefined {
  return rules.find((rule) =>
    line.all.some(({ words }) => catches(rule, words, line.ignoreCase) === sure),
  )?.cited;
}

function rulesUsed(line: CommandLine, allow: readonly Rule[]): string {
  const used = allow.filter((rule) =>
    line.all.some(({ assignments, words }) => matchesLiterally(rule, [...assignments, ...words])),
  );
  return used.map((rule) => rule.cited).join(", ");
}

/** The reason to ask about a line's paths in every mode, if there is one. */
function dangerOf(footprint: Footprint): string | undefined {
  const { endangered = [], doubtful = [], destroysUnknown, rules } = footprint;
  if (destroysUnknown) return "it may remove or change a path that is only known when it runs";
  const outside = endangered.find((target) => !rules.isInRoots(target));
  if (outside) return `it removes or changes ${outside.path}, which is outside the workspace`;
  const guarded = doubtful.find((target) => rules.sensitive(target) ?? rules.forbidden(target));
  return guarded && `${guarded.path} may be only text, but it is also the name of a protected file`;
}

function rulesOf(sets: readonly Permissions[], list: "deny" | "ask" | "allow"): Rule[] {
  return sets.flatMap((set) =>
    (set.commands?.[list] ?? [])
      .flatMap((text) => (list === "allow" ? text : unicodeForms(text)))
      .map((text) => ({
        ...parseCommandPattern(text),
        cited: cite(`commands.${list}`, text, set),
      })),
  );
}
