/**
 * Translates Claude Code's settings, so that a team's guards survive the move. Nothing is dropped
 * in silence: whatever has no equal here, or works differently, gets a remark.
 */
import { parseCommandPattern } from "../../governance/commands/command-patterns.ts";
import { messageOf } from "../../kernel/outcome.ts";
import { readJsonFile } from "../../platform/json-file.ts";
import { fields, items, text } from "../../schema/loose.ts";
import type { JsonObject } from "../../schema/values.ts";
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
          entries.push(...entriesFor(list, rule.trim()));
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
  for (const [list, rule] of entries) {
    if (!/commands\.(deny|ask)$/.test(list) || !/^\*.|\*(?! \*$|$)/.test(String(rule))) continue;
    remarks.push(`Check the rule ${JSON.stringify(rule)}: a * in the middle now matches one word.`);
  }
  return { entries, remarks };
}

/** Throws, with the reason, if the rule has no equal. */
function entriesFor(list: string, rule: string): Entry[] {
  if (list === "additionalDirectories") return [["permissions.paths.roots", rule || "."]];
  const [, name = rule, detail = "*"] = /^(\w+)\((.+)\)$/s.exec(rule) ?? [];
  const tool = name.startsWith("mcp__") ? name : CLAUDE_TOOLS.get(name);
  if (!tool) throw new Error("Bridle has no such tool.");
  if (name === "Bash" && (detail !== "*" || list === "ask")) {
    return [[`permissions.commands.${list}`, commandFor(detail, list)]];
  }
  if (list === "ask") throw new Error("Only commands have ask rules. Deny it, or use a hook.");
  const writes = tool === "edit_file" || tool === "write_file";
  if (detail === "*") {
    const tools = name === "Edit" ? ["edit_file", "write_file"] : [tool];
    return tools.map((each) => [`permissions.${list}Tools`, each]);
  }
  if (!/_files?$/.test(tool))
    throw new Error("Bridle's rules for this tool cannot depend on its arguments.");
  if (list === "allow")
    throw new Error("Paths in the workspace need no allow rule. Add other folders to paths.roots.");
  // There, `//etc` is absolute, and `/docs` starts at the project.
  const path = detail.replace(/^\/\/?/, (slashes) => (slashes === "//" ? "/" : "./"));
  return [[`permissions.paths.${writes ? "readOnly" : "deny"}`, path]];
}

function commandFor(written: string, list: string): string {
  // A rule that forbids `npm run deploy:*` should also catch `deploy:prod`.
  const ending = list !== "allow" && / run \S+$/.test(written) ? "*" : " *";
  const rule = written.replace(/:\*$/, ending).replace(/(?<=\S)\*$/, "* *");
  parseCommandPattern(rule);
  return rule;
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
