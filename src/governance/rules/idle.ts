/** A rule that can never match is a guard that its author believes in, so each gets a notice. */
import { didYouMean } from "../../kernel/suggest.ts";
import { fields } from "../../schema/loose.ts";
import { isStringList } from "../../schema/values.ts";
import { pathMisspelling } from "./path-spelling.ts";
import { GROUP, type Nameable, ruleFor } from "./permissions.ts";

/** What is known of the file that the rules come from. */
export interface Origin {
  readonly source?: string;
  /** Our name for a tool, by the name that another program has for it. */
  readonly aliases?: ReadonlyMap<string, string>;
  /** Whether a rule may well be meant for a tool that only another workspace has. */
  mayBeElsewhere?(rule: string): boolean;
}

const TOOL_LIST = /\.(denyTools|allowTools|untrusted|tools)$/;

/** Bridle's own tools that exist only with some setting. */
const OPTIONAL_TOOL =
  /^(delegate|load_skill|remember|recall|send_message|read_messages|search_knowledge|find_tools)$/;

/** Looks at every list of texts in `settings`, at any depth. */
export function idleRules(
  settings: object,
  tools: readonly Nameable[],
  origin: Origin = {},
): string[] {
  const of = origin.source ? ` of ${origin.source}` : "";
  return rulesIn(settings).flatMap(([list, rule]) => {
    const problem =
      misspelling(list, rule) ?? (TOOL_LIST.test(list) && unknownTool(rule, tools, origin));
    return problem ? [`The rule "${rule}" in ${list}${of} ${problem}`] : [];
  });
}

function rulesIn(value: unknown, path = ""): [list: string, rule: string][] {
  if (isStringList(value)) return value.map((rule) => [path.slice(1), rule]);
  if (Array.isArray(value)) return value.flatMap((set) => rulesIn(set, path));
  return Object.entries(fields(value)).flatMap(([key, inner]) => rulesIn(inner, `${path}.${key}`));
}

function misspelling(list: string, rule: string): string | undefined {
  const odd = /[^\S \t]|\p{Cf}/u.exec(rule)?.[0]?.codePointAt(0);
  if (odd) {
    const code = odd.toString(16).toUpperCase().padStart(4, "0");
    return `holds the invisible character U+${code}, so it may never match. Type it again.`;
  }
  if (/^\s*[A-Z]\w+\(.*\)\s*$/.test(rule) || (/\.commands\./.test(list) && rule === "Bash")) {
    const ours = 'Write "git push *" under commands, or "*.key" under paths.';
    return `is in Claude Code's spelling, and never matches. ${ours}`;
  }
  const [, kind] = /\.paths\.(\w+)$/.exec(list) ?? [];
  if (kind) return pathMisspelling(kind, rule);
  // `npm run test:*` is a real pattern. A deny or an ask rule reads `:*` as Claude Code does.
  const isPrefix = /\.(allow|unconfined)$/.test(list) && /(?<! run \S+):\*$/.test(rule);
  return isPrefix
    ? 'treats ":" as part of the word. To match any arguments, end in " *".'
    : undefined;
}

function unknownTool(rule: string, tools: readonly Nameable[], origin: Origin): string | undefined {
  if (OPTIONAL_TOOL.test(rule) || tools.some((tool) => ruleFor(tool, [rule]))) return undefined;
  const names = new Set(tools.flatMap((tool) => [tool.name, tool[GROUP] ?? []].flat()));
  const ours = origin.aliases?.get(rule);
  const hint = ours ? ` Did you mean "${ours}"?` : didYouMean(rule.replace(/_*\*$/, ""), names);
  if (!hint && origin.mayBeElsewhere?.(rule)) return undefined;
  return `matches no tool here.${hint || (origin.source ? ' "tools" lists them.' : "")}`;
}
