/** What the settings may say of an MCP server. A misspelt key is an error, since it may be a rule. */

import { RISK } from "../../governance/settings.ts";
import type { Risk, Tool } from "../../kernel/tool.ts";
import { COUNT, LIST, only, SWITCH, TEXT } from "../../schema/shapes.ts";
import type { JsonObject } from "../../schema/values.ts";

export interface ServerSettings {
  readonly type?: string;
  readonly url?: string;
  readonly command?: string;
  readonly args?: readonly unknown[];
  readonly env?: Readonly<JsonObject>;
  readonly disabled?: boolean;
  /** For a call, in milliseconds. */
  readonly timeout?: number;
  readonly risk?: Risk;
  readonly trustAnnotations?: boolean;
  /** By the server's name for a tool, or a pattern. A later entry adds to an earlier one. */
  readonly tools?: Readonly<Record<string, ToolSettings>>;
  /** Set only by the proxy: the server inherits our environment, and its words are not expanded. */
  readonly passThrough?: boolean;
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
  headers: {},
  command: TEXT,
  disabled: SWITCH,
  timeout: COUNT,
  args: { type: "array", items: WORD },
  env: { type: "object", additionalProperties: WORD },
  risk: RISK,
  trustAnnotations: SWITCH,
  tools: { type: "object", additionalProperties: TOOL },
});
