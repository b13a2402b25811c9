/**
 * Translates Claude Code's settings, so that a team's guards survive the move. Nothing is dropped
 * in silence: whatever has no equal here, or works differently, gets a remark.
 */
import { readCommandLine } from "../../governance/commands/command-line.ts";
import { catches, parseCommandPattern, YES } from "../../governance/commands/command-patterns.ts";
import { messageOf } from "../../kernel/outcome.ts";
import { readJsonFile } from "../../platform/json-file.ts";
import { fields, items, text } from "../../schema/loose.ts";
import type { JsonObject } from "../../schema/values.ts";
import { pathRuleFor, sparingLibraries } from "./claude-paths.ts";
import { EXTENSIONS } from "./extensions.ts";
import { checkLayer } from "./load-extensions.ts";

export const CLAUDE_FILES = [".claude/settings.json", ".claude/settings.local.json"];
export const CLAUDE_TOOLS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    ...{ Bash: "run_command", Read: "read_file", Write: "write_file", Edit: "edit_file" },
    ...{ MultiEdit: "edit_file", Glob: "list_files", LS: "list_files", Grep: "search_files" },
    ...{ Task: "delegate", Agent: "delegate", Skill: "load_skill" },
  }),
);

/** One item for a list in our settings. `list` is its dotted name. */
export type Entry = readonly [list: string, item: unknown];
export interface Translation {
  readonly entries: Entry[];
  readonly remarks: string[];
}

const RULES = { type: "array", items: { type: "string" } };
const GROUP = {
  type: "object",
  properties: { hooks: { type: "array", items: { type: "object" } } },
};
const LISTS = { allow: RULES, ask: RULES, deny: RULES, additionalDirectories: RULES };
const SCHEMA = {
  type: "object",
  properties: {
    permissions: { type: "object", properties: LISTS },
    hooks: { type: "object", additionalProperties: { type: "array", items: GROUP } },
  },
};
/** In characters. Checking a translation costs the square of this, and no guard is nearly so long. */
const LONGEST_RULE = 1_000;
const DENIED = "permissions.paths.deny";
const HOOK_INPUT =
  "Check your hooks: tool_name is Bridle's (run_command, not Bash), and tool_response is text. " +
  "In tool_input, file_path is path, old_string is old, and new_string is new. " +
  "A PreToolUse hook that fails blocks the call.";

/** Rejects, naming the line, if a file is not settings at all. */
export async function translate(files: readonly string[]): Promise<Translation> {
  const entries: Entry[] = [];
  const remarks: string[] = [];
  for (const file of files) {
    const { permissions, hooks, $schema: _, ...others } = readJsonFile<JsonObject>(file, SCHEMA);
    const skip = (what: string, why: string): void => {
      remarks.push(`Not translated from ${file}: ${what}. ${why}`);
    };
    for (const [list, rules] of Object.entries(fields(permissions))) {
      if (!Object.hasOwn(LISTS, list)) skip(`permissions.${list}`, "Set it yourself if needed.");
      for (const rule of Object.hasOwn(LISTS, list) ? (rules as string[]) : []) {
        try {
          const remark = (difference: string): void => {
            remarks.push(
              `Not translated exactly from ${file}: ${list} ${JSON.stringify(rule)}. ${difference}`,
            );
          };
          entries.push(...entriesFor(list, rule.trim(), remark));
        } catch (error) {
          skip(`${list} ${JSON.stringify(rule)}`, messageOf(error));
        }
      }
    }
    if (others.disableAllHooks === true) skip("hooks", "That file sets disableAllHooks.");
    else entries.push(...(await hookEntries(fields(hooks), skip)));
    for (const key of Object.keys(others)) skip(key, "Only permissions and hooks are read.");
  }
  if (entries.some(([list]) => /^hooks\..*Tool/.test(list))) remarks.push(HOOK_INPUT);
  const denied = entries.flatMap(([list, rule]) => (list === DENIED ? String(rule) : []));
  const { list, narrowed } = sparingLibraries(denied);
  if (narrowed.length > 0) {
    const rules = [...new Set(narrowed)].map((rule) => JSON.stringify(rule)).join(", ");
    remarks.push(
      `Narrowed in paths.deny: ${rules}. These do not hold inside .git, node_modules and site-packages, ` +
        "where programs need files such as a virtualenv's certificates.",
    );
  }
  const others = entries.filter(([name]) => name !== DENIED);
  return { entries: [...list.map((rule): Entry => [DENIED, rule]), ...others], remarks };
}

/** Throws, with the reason, if the rule has no equal. Calls `remark` if it has only a near one. */
function entriesFor(list: string, rule: string, remark: (difference: string) => void): Entry[] {
  if (rule.length > LONGEST_RULE) {
    throw new Error(`It is over ${LONGEST_RULE} characters long. Add it by hand.`);
  }
  if (list === "additionalDirectories") return [["permissions.paths.roots", rule || "."]];
  const [, name = rule, detail = "*"] = /^([\w*-]+)\((.+)\)$/s.exec(rule) ?? [];
  const tool = name.startsWith("mcp__") ? name : CLAUDE_TOOLS.get(name);
  if (!tool) throw new Error("Bridle has no such tool.");
  if (name === "Bash" && (detail !== "*" || list === "ask")) {
    const command = commandFor(detail, list);
    const gap = list === "allow" ? undefined : gapBetween(detail, command);
    if (gap)
      remark(`${gap} So "${command}" catches less. A PreToolUse hook can check the whole line.`);
    return [[`permissions.commands.${list}`, command]];
  }
  if (list === "ask") throw new Error("Only commands have ask rules. Deny it, or use a hook.");
  const writes = tool === "edit_file" || tool === "write_file";
  if (detail === "*") {
    const tools = name === "Edit" ? ["edit_file", "write_file"] : [tool];
    return tools.map((each) => [`permissions.${list}Tools`, each]);
  }
  if (name.startsWith("mcp__") || !/_files?$/.test(tool))
    throw new Error("Bridle's rules for this tool cannot depend on its arguments.");
  if (list === "allow")
    throw new Error("Paths in the workspace need no allow rule. Add other folders to paths.roots.");
  const kind = writes ? "readOnly" : "deny";
  const translated = pathRuleFor(detail.trim(), kind);
  if (translated.remark) remark(translated.remark);
  return [[`permissions.paths.${kind}`, translated.pattern]];
}

function commandFor(written: string, list: string): string {
  // A rule that forbids `npm run deploy:*` should also catch `deploy:prod`.
  const ending = list !== "allow" && / run \S+$/.test(written) ? "*" : " *";
  const rule = written.replace(/:\*$/, ending).replace(/(?<=\S)\*$/, "* *");
  const { words } = parseCommandPattern(rule);
  if (words.length > 0 && words.every((word) => /^\w+=/.test(word))) {
    throw new Error("A command rule needs a program, and this has only variables.");
  }
  if (/^\w+:[^*\s]/.test(written)) throw new Error("A command rule sees only the command.");
  // There, `git * --force` has any number of words before the option.
  return list !== "allow" && / \* -[^*\s]+$/.test(rule) ? `${rule} *` : rule;
}

/** Why our rule may miss a command that the original catches, if it may. */
function gapBetween(written: string, rule: string): string | undefined {
  const start = written.replace(/:?\*+$/, "");
  if (start.includes("*")) {
    return "There a * matches any part of the line, and here a * before the end stays within one word.";
  }
  const { all } = readCommandLine(written.replace(/:\*$/, "").replace(/\*+$/, "x"));
  const pattern = parseCommandPattern(rule);
  if (all.some(({ words }) => catches(pattern, words) === YES)) return undefined;
  return "There a rule matches the text of the line, and here the words that a program gets.";
}

async function hookEntries(
  hooks: JsonObject,
  skip: (what: string, why: string) => void,
): Promise<Entry[]> {
  const extension = await EXTENSIONS.find(({ key }) => key === "hooks")?.load();
  const events = fields(fields(extension?.schema("hook")).properties);
  const entries: Entry[] = [];
  for (const [event, groups] of Object.entries(hooks)) {
    if (!Object.hasOwn(events, event)) {
      skip(`the ${event} hooks`, "Bridle has no such event.");
      continue;
    }
    for (const group of items(groups)) {
      const what = `a ${event} hook for ${JSON.stringify(group.matcher ?? "*")}`;
      const [matcher, lacking] = matcherFor(text(group.matcher));
      if (lacking.length > 0) skip(`${lacking.join(", ")} in ${what}`, "Bridle has no such tool.");
      for (const hook of matcher === undefined ? [] : items(group.hooks)) {
        if (hook.if || !/^(command|http|prompt)$/.test(String(hook.type))) {
          skip(what, 'Bridle has only command, http and prompt hooks, and no "if".');
          continue;
        }
        const item = { matcher, hooks: [hook] };
        await checkLayer({ source: "hook", values: { hooks: { [event]: [item] } } }).then(
          () => entries.push([`hooks.${event}`, item]),
          (error) => skip(what, messageOf(error).replace(/^hook[\d:]+ /, "")),
        );
      }
    }
  }
  return entries;
}

/** Returns the matcher in our names, unless nothing is left of it, and the names that we lack. */
function matcherFor(written: string): [matcher: string | undefined, lacking: string[]] {
  const NAME = /(?<![\w\\-])[A-Z]\w+/g;
  const renamed = written.replace(NAME, (name) => CLAUDE_TOOLS.get(name) ?? name);
  const lacking: string[] = renamed.match(NAME) ?? [];
  if (!/^[\w\s|,-]+$/.test(written)) return [renamed, lacking];
  const names = renamed.split(/[\s|,]+/).filter((name) => name && !lacking.includes(name));
  return [[...new Set(names)].join("|") || undefined, lacking];
}
