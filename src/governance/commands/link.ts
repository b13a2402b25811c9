/**
 * The link `command_rules`. It judges the text of a command line, and cannot see what a program does
 * once it has started. That takes the sandbox.
 */
import type { Link } from "../../kernel/chain.ts";
import type { Hearing } from "../../kernel/part.ts";
import { pathRulesOf, type Scope, targetsOf } from "../paths/index.ts";
import { cite, type List, type Permissions, rulesOf, unicodeForms } from "../rules/index.ts";
import type { CommandLine } from "./command-line.ts";
import {
  type CommandPattern,
  catches,
  MAYBE,
  matchesLiterally,
  parseCommandPattern,
  YES,
} from "./command-patterns.ts";
import { commandOf, isPreApproved, type Reading } from "./reading.ts";

type Kind = "deny" | "ask" | "allow";
type Rule = CommandPattern & { readonly cited: string };

declare module "../rules/index.ts" {
  interface Permissions {
    readonly commands?: { readonly [Each in Kind]?: List };
  }
}

const TOO_LARGE =
  "the command has too many commands, paths or levels of nesting to check. Split it into smaller ones";

export const commandRules: Link<Hearing> = {
  name: "command_rules",
  answer(call) {
    const reading = commandOf(call);
    if (!reading) return undefined;
    const { line } = reading;
    if (line.isTooLarge || reading.hasTooManyPaths) return { verdict: "deny", reason: TOO_LARGE };

    for (const verdict of ["deny", "ask"] as const) {
      const rule = ruleThatCatches(line, rulesFor(call, verdict), YES);
      if (rule) return { verdict, reason: `the command matches ${rule}` };
    }
    const doubt = doubtAbout(call, reading);
    if (doubt) return { verdict: "ask", reason: doubt };

    // A redirect that writes is a write like any other, and the mode may have a question about it.
    const writes = targetsOf(call).some(({ use }) => use === "write");
    const allow = rulesFor(call, "allow");
    if (writes || !isPreApproved(call, allow)) return undefined;
    return { verdict: "allow", reason: `it is covered by ${rulesUsed(line, allow)}` };
  },
};

/** Why a line that no rule is sure of still needs a question, if it does. */
function doubtAbout(call: Hearing, reading: Reading): string | undefined {
  const { line, unknown, isConfined } = reading;
  const guards = [...rulesFor(call, "deny"), ...rulesFor(call, "ask")];
  const suspected = ruleThatCatches(line, guards, MAYBE);
  if (suspected) return `the command might match ${suspected}`;
  const hasPathRules = rulesOf(call.kernel, call.under).some(({ paths }) => paths?.deny?.length);
  // In the sandbox, the system holds a command to the path rules, whatever its text hides.
  if (line.unreadable && (guards.length > 0 || (hasPathRules && !isConfined))) {
    return `the rules cannot see all of it: ${line.unreadable}`;
  }
  if (isConfined) return undefined;
  const hidesPath = unknown === "redirects" || (unknown && hasPathRules);
  if (hidesPath) return "it uses a path that is only known when it runs";
  return dangerOf(reading, pathRulesOf(call));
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
function dangerOf(reading: Reading, rules: Scope): string | undefined {
  const { endangered = [], doubtful = [], destroysUnknown } = reading;
  if (destroysUnknown) return "it may remove or change a path that is only known when it runs";
  const outside = endangered.find((target) => !rules.isInRoots(target));
  if (outside) return `it removes or changes ${outside.path}, which is outside the workspace`;
  const guarded = doubtful.find((target) => rules.sensitive(target) ?? rules.forbidden(target));
  return guarded && `${guarded.path} may be only text, but it is also the name of a protected file`;
}

export function rulesFor({ kernel, under }: Hearing, kind: Kind): Rule[] {
  return rulesOf(kernel, under).flatMap((set) => parsedRules(set)[kind]);
}

const parsed = new WeakMap<Permissions, Record<Kind, Rule[]>>();

/** Throws if a rule is malformed. Each set is parsed once. */
export function parsedRules(set: Permissions): Record<Kind, Rule[]> {
  const parse = (kind: Kind): Rule[] =>
    (set.commands?.[kind] ?? [])
      .flatMap((text) => (kind === "allow" ? text : unicodeForms(text)))
      .map((text) => ({
        ...parseCommandPattern(text),
        cited: cite(`commands.${kind}`, text, set),
      }));
  const rules = parsed.get(set) ?? {
    deny: parse("deny"),
    ask: parse("ask"),
    allow: parse("allow"),
  };
  parsed.set(set, rules);
  return rules;
}
