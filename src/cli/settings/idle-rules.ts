/** Finds the rules in each settings file that can never match, and says which file has them. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { idleRules } from "../../governance/rules/index.ts";
import type { Tool } from "../../kernel/tool.ts";
import { CLAUDE_TOOLS } from "./claude-code.ts";
import type { Config } from "./config.ts";

export function idleRulesIn({ layers, home }: Config, tools: readonly Tool[]): string[] {
  return layers.flatMap(({ source, values: { permissions, roles, sandbox } }) => {
    // The user's own file serves every workspace, and another one may have that server.
    const mayBeElsewhere = (rule: string): boolean =>
      source === join(home, "settings.json") && rule.startsWith("mcp__");
    const origin = { source, aliases: CLAUDE_TOOLS, mayBeElsewhere };
    return idleRules({ permissions, roles, sandbox }, tools, origin);
  });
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
