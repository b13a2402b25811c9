/** What the settings may say of an MCP server. A misspelt key is an error, since it may be a rule. */

import { matchName } from "../../governance/rules/wildcard.ts";
import { RISK } from "../../kernel/declarations.ts";
import type { Risk, Tool } from "../../kernel/tool.ts";
import { COUNT, LIST, only, SWITCH, TEXT } from "../../schema/shapes.ts";
import { isStringList, type JsonObject } from "../../schema/values.ts";
import { expandVariables } from "../host.ts";

export interface ServerSettings {
  readonly type?: string;
  readonly url?: string;
  readonly headers?: Readonly<JsonObject>;
  readonly command?: string;
  readonly cwd?: string;
  readonly args?: readonly unknown[];
  readonly env?: Readonly<JsonObject>;
  readonly disabled?: boolean;
  /** Names or patterns. If there is an `enabledTools`, a tool must be in it. */
  readonly disabledTools?: readonly string[];
  readonly enabledTools?: readonly string[];
  /** For a call, in milliseconds. */
  readonly timeout?: number;
  readonly risk?: Risk;
  readonly trustAnnotations?: boolean;
  /** By the server's name for a tool, or a pattern. A later entry adds to an earlier one. */
  readonly tools?: Readonly<Record<string, ToolSettings>>;
  /** Set only by the proxy: the server inherits our environment, and its words are not expanded. */
  readonly passThrough?: boolean;
}

/** An entry as people write it, with the other spellings that `.mcp.json` files use. */
export interface McpServer extends Omit<ServerSettings, "tools" | "passThrough"> {
  readonly enabled?: boolean;
  readonly tools?: ServerSettings["tools"] | readonly string[];
}

export interface ToolSettings
  extends Pick<
    Tool,
    "risk" | "idempotent" | "maxConcurrent" | "rateLimit" | "untrusted" | "vouches"
  > {
  /** The names of the arguments that hold paths, destinations and a command line. */
  readonly reads?: readonly string[];
  readonly writes?: readonly string[];
  readonly sends?: readonly string[];
  readonly command?: string;
  /** The names of the arguments that are not paths, whatever they look like. */
  readonly text?: readonly string[];
}

const WORD = { type: ["string", "number", "boolean"] };
const RATE = { ...only({ calls: COUNT, perMs: COUNT }), required: ["calls", "perMs"] };
const TOOL = only({
  risk: RISK,
  idempotent: SWITCH,
  maxConcurrent: COUNT,
  rateLimit: RATE,
  reads: LIST,
  writes: LIST,
  sends: LIST,
  untrusted: SWITCH,
  vouches: SWITCH,
  text: LIST,
  command: TEXT,
});
export const SERVER = only({
  type: TEXT,
  url: TEXT,
  headers: { type: "object", additionalProperties: WORD },
  cwd: TEXT,
  command: TEXT,
  disabled: SWITCH,
  enabled: SWITCH,
  disabledTools: LIST,
  enabledTools: LIST,
  timeout: COUNT,
  args: { type: "array", items: WORD },
  env: { type: "object", additionalProperties: WORD },
  risk: RISK,
  trustAnnotations: SWITCH,
  tools: { type: ["object", "array"], additionalProperties: TOOL, items: TEXT },
});

/** Drops, with a notice, the keys that are not ours. Only a shared file can have any. */
export function settingsFrom(
  entry: McpServer,
  isShared: boolean,
  notice: (text: string) => void,
): ServerSettings {
  const isKnown = ([key]: [string, unknown]): boolean =>
    !isShared || Object.hasOwn(SERVER.properties, key);
  for (const [key] of Object.entries(entry).filter((each) => !isKnown(each))) {
    notice(`has the key "${key}", which Bridle does not know and ignores`);
  }
  const expanded = expandVariables(JSON.stringify([entry.url, entry.headers]));
  for (const unset of entry.disabled ? [] : (expanded.match(/\$\{[\w:-]+\}/g) ?? [])) {
    notice(`names ${unset}, which is not set and stays as it is written`);
  }
  const known: McpServer = Object.fromEntries(Object.entries(entry).filter(isKnown));
  const { enabled, tools, ...rest } = known;
  return {
    ...rest,
    ...(enabled === false && { disabled: true }),
    ...(isStringList(tools)
      ? { enabledTools: tools }
      : { tools: tools as ServerSettings["tools"] }),
  };
}

export function isOffered(tool: string, settings: ServerSettings): boolean {
  const { enabledTools = ["*"], disabledTools = [] } = settings;
  const fits = (pattern: string): boolean => matchName(pattern, tool);
  return enabledTools.some(fits) && !disabledTools.some(fits);
}
