/** The shape of `hooks` in the settings. */

import type { FromSchema } from "../../schema/infer.ts";
import { LIST, only, TEXT } from "../../schema/shapes.ts";
import type { JsonObject } from "../../schema/values.ts";

export const EVENTS = ["SessionStart", "SessionEnd", "PreToolUse", "PostToolUse"] as const;
export type HookEvent = (typeof EVENTS)[number];
export type Hook = FromSchema<typeof HOOK>;
export type Hooks = {
  readonly [Event in HookEvent]?: readonly { matcher?: string; hooks: readonly Hook[] }[];
};

const needs = (type: string, key: string): JsonObject => ({
  if: { properties: { type: { not: { const: type } } } },
  else: { required: [key] },
});
const HOOK = {
  ...only({
    type: { enum: ["command", "http", "prompt"] },
    command: TEXT,
    args: LIST,
    url: TEXT,
    prompt: TEXT,
    model: TEXT,
    statusMessage: TEXT,
    headers: { type: "object", additionalProperties: TEXT },
    /** In seconds. */
    timeout: { type: "number", exclusiveMinimum: 0 },
    onFailure: { enum: ["block", "allow"] },
  }),
  required: ["type"],
  allOf: [needs("command", "command"), needs("http", "url"), needs("prompt", "prompt")],
} as const;
const GROUP = {
  ...only({ matcher: { type: "string" }, hooks: { type: "array", items: HOOK } }),
  required: ["hooks"],
};

export const HOOKS = only(
  Object.fromEntries(EVENTS.map((event) => [event, { type: "array", items: GROUP }])),
);
