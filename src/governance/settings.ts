/**
 * The settings that the core understands, and their schema. Unknown keys are refused, because a
 * misspelt `denyTool` would otherwise be ignored, and its author would not know.
 */

import type { BreakerOptions } from "../kernel/breaker.ts";
import { compileSchema, type Validator } from "../schema/compile.ts";
import { COUNT, LIST, only, TEXT } from "../schema/shapes.ts";
import type { JsonObject } from "../schema/values.ts";
import { MODE_NAMES, type Mode } from "../kernel/record/events.ts";
import { advise } from "../kernel/advice.ts";
import type { Role } from "./roles/index.ts";
import type { Permissions } from "./rules/rules.ts";

export interface Settings {
  readonly mode?: Mode;
  readonly role?: string;
  readonly roles?: Readonly<Record<string, Role>>;
  /** If there are several sets of rules, all of them apply. */
  readonly permissions?: Permissions | readonly Permissions[];
  /** For one run. */
  readonly maxTurns?: number;
  readonly deadlineMs?: number;
  /** For one session, input and output together. */
  readonly tokenBudget?: number;
  readonly contextWindow?: number;
  readonly breaker?: BreakerOptions;
}

/** Enough for a real task, and a bound on what a confused model can spend. */
export const DEFAULT_MAX_TURNS = 50;

export const RISK = { enum: ["L1", "L2", "L3"] };

/** `sets` is how rules are written: a file has one set of them, and a program may pass several. */
export function settingsProperties(sets: (rules: JsonObject) => JsonObject = only): JsonObject {
  const rules = (morePaths: JsonObject): JsonObject =>
    sets({
      denyTools: LIST,
      allowTools: LIST,
      untrusted: LIST,
      destinations: LIST,
      paths: only({ deny: LIST, readOnly: LIST, writable: LIST, ...morePaths }),
      commands: only({ deny: LIST, ask: LIST, allow: LIST }),
    });
  // A role can only restrict, so it cannot add `roots`.
  const role = only({ prompt: TEXT, tools: LIST, maxRisk: RISK, permissions: rules({}) });
  return {
    mode: { enum: [...MODE_NAMES] },
    role: TEXT,
    roles: { type: "object", additionalProperties: role },
    permissions: rules({ roots: LIST }),
    maxTurns: COUNT,
    deadlineMs: COUNT,
    tokenBudget: COUNT,
    contextWindow: COUNT,
    breaker: only({ failures: COUNT, cooldownMs: COUNT, successes: COUNT }),
  };
}

function oneOrMore(rules: JsonObject): JsonObject {
  const set = only({ ...rules, source: TEXT });
  return { anyOf: [set, { type: "array", items: set }] };
}

let validate: Validator | undefined;

/** Throws, naming the key. */
export function checkSettings(settings: Settings): void {
  validate ??= compileSchema(only(settingsProperties(oneOrMore)));
  const given: unknown = JSON.parse(JSON.stringify(settings));
  const issues = validate(given);
  if (issues.length > 0) throw new Error(`The settings do not fit. ${advise(issues, given)}`);
}
