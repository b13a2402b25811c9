/** The shape of `hooks` in the settings. It admits what other agents have and Bridle lacks. */

import type { FromSchema } from "../../schema/infer.ts";
import { LIST, only, SWITCH, TEXT } from "../../schema/shapes.ts";
import type { JsonObject } from "../../schema/values.ts";

export const EVENTS = ["SessionStart", "SessionEnd", "PreToolUse", "PostToolUse"] as const;
export type HookEvent = (typeof EVENTS)[number];
export type Hook = Omit<FromSchema<typeof HOOK>, "args"> & { readonly args?: readonly string[] };
export type Hooks = {
  readonly [Event in HookEvent]?: readonly { matcher?: string; hooks: readonly Hook[] }[];
};
export const TYPES = ["command", "http", "prompt"] as const;

const needs = (type: string, key: string): JsonObject => ({
  if: { properties: { type: { not: { const: type } } } },
  else: { required: [key] },
});
export const HOOK = {
  ...only({
    type: { enum: TYPES },
    command: TEXT,
    args: LIST,
    url: TEXT,
    prompt: TEXT,
    model: TEXT,
    statusMessage: TEXT,
    headers: { type: "object", additionalProperties: TEXT },
    /** In seconds. */
    timeout: { type: "number", exclusiveMinimum: 0 },
    onFailure: { enum: ["block", "allow", "continue"] },
    if: { type: "string" },
    async: SWITCH,
    shell: TEXT,
    allowedEnvVars: LIST,
  }),
  required: ["type"],
  allOf: [needs("command", "command"), needs("http", "url"), needs("prompt", "prompt")],
} as const;
const ANY_HOOK = {
  ...HOOK,
  properties: { ...HOOK.properties, type: TEXT },
  additionalProperties: true,
};
const GROUP = {
  type: "object",
  properties: { matcher: { type: "string" }, hooks: { type: "array", items: ANY_HOOK } },
  required: ["hooks"],
};

export const HOOKS = {
  type: "object",
  properties: Object.fromEntries(EVENTS.map((event) => [event, { type: "array", items: GROUP }])),
};
