/** A rule that can never match is a guard that its author believes in, so each gets a notice. */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { namesNoTool } from "../../governance/tool-lists/index.ts";
import { didYouMean } from "../../kernel/suggest.ts";
import type { Tool } from "../../kernel/tool.ts";
import { fields } from "../../schema/loose.ts";
import { isStringList } from "../../schema/values.ts";
import { CLAUDE_TOOLS } from "./claude-code.ts";
import type { Config } from "./config.ts";

const TOOL_LIST = /\.(denyTools|allowTools|untrusted|tools)$/;

export function idleRules({ layers, home }: Config, tools: readonly Tool[]): string[] {
  return layers.flatMap(({ source, values: { permissions, roles, sandbox } }) =>
    rulesIn({ permissions, roles, sandbox }).flatMap(([list, rule]) => {
      const isGlobal = source === join(home, "settings.json");
      const problem =
        misspelling(list, rule) ?? (TOOL_LIST.test(list) && unknownTool(rule, tools, isGlobal));
      return problem ? [`The rule "${rule}" in ${list} of ${source} ${problem}`] : [];
    }),
  );
}

/** An editor may start the proxy in any folder. A relative path then protects another place. */
export function strayPaths({ layers, workspace }: Config): string[] {
  return layers.flatMap(({ source, up = ".", values }) => {
    const { deny = [], readOnly = [] } = values.permissions?.paths ?? {};
    return [...deny, ...readOnly].flatMap((rule) => {
      const [, folder] = /^(?![~$!])((?:\.\/)?[^/*?[{]+)\/./.exec(rule) ?? [];
      if (!folder || existsSync(join(workspace, up, folder))) return [];
      const problem = `The rule "${rule}" in ${source} starts from ${join(workspace, up)}`;
      return `${problem}, which has no "${folder}". If it means another place, write an absolute path.`;
    });
  });
}

function rulesIn(value: unknown, path = ""): [list: string, rule: string][] {
  if (isStringList(value)) return value.map((rule) => [path.slice(1), rule]);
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
  // `npm run test:*` is a real pattern. A deny or an ask rule reads `:*` as Claude Code does.
  const isPrefix = /\.(allow|unconfined)$/.test(list) && /(?<! run \S+):\*$/.test(rule);
  return isPrefix
    ? 'treats ":" as part of the word. To match any arguments, end in " *".'
    : undefined;
}

function unknownTool(rule: string, tools: readonly Tool[], isGlobal: boolean): string | undefined {
  if (!namesNoTool(rule, tools)) return undefined;
  const names = tools.map(({ name }) => name);
  const servers = names.flatMap((name) => /^mcp__.+?(?=__)/.exec(name)?.[0] ?? []);
  const ours = CLAUDE_TOOLS.get(rule);
  const meant = rule.replace(/__\*$/, "");
  const hint = ours ? ` Did you mean "${ours}"?` : didYouMean(meant, [...names, ...servers]);
  // The user's own file serves every workspace, and another one may have that server.
  if (isGlobal && !hint && rule.startsWith("mcp__")) return undefined;
  return `matches no tool here.${hint || ' "tools" lists them.'}`;
}
