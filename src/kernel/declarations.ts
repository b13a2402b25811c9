/**
 * Checks what a tool says about itself. A tool from plain JavaScript has met no type checker, and
 * `risk: "low"` or `timeoutMs: "5s"` would silently switch a guard off.
 */

import { didYouMean } from "./suggest.ts";
import type { Tool } from "./tool.ts";
import { compileSchema } from "../schema/compile.ts";
import { COUNT, SWITCH } from "../schema/shapes.ts";
import { RISK } from "../governance/settings.ts";
import { advise } from "./advice.ts";

const positive = { type: "number", exclusiveMinimum: 0 };

const PROPERTIES = {
  description: { type: "string" },
  risk: RISK,
  idempotent: SWITCH,
  untrusted: SWITCH,
  vouches: SWITCH,
  retries: { type: "integer", minimum: 0 },
  timeoutMs: positive,
  maxConcurrent: COUNT,
  rateLimit: {
    type: "object",
    required: ["calls", "perMs"],
    properties: { calls: COUNT, perMs: positive },
  },
  fallback: { type: "string" },
};
const METHODS = ["run", "access", "policy", "preview", "timeoutFor", "verify"] as const;
const REQUIRED = ["name", "inputSchema"];
const FIELDS = [...Object.keys(PROPERTIES), ...REQUIRED, "outputSchema", ...METHODS];

/** These are near "untrusted" and "vouches", and a tool may well have fields of these names. */
const REAL_WORDS = /^(is_?)?trust|^[tv]ouch/i;

const validate = compileSchema({ type: "object", required: REQUIRED, properties: PROPERTIES });

/** Throws, naming the tool and the field. */
export function checkDeclaration(tool: Tool): void {
  const given = Object.fromEntries(Object.entries(tool).filter(([, value]) => value !== undefined));
  const methods = METHODS.filter((name) => name === "run" || tool[name] !== undefined);
  const uncallable = methods.find((name) => typeof tool[name] !== "function");
  // A tool may carry fields of its own, so only a near miss of a guard that it lacks is a mistake.
  const unset = FIELDS.filter((name) => !(name in tool));
  const others = Object.keys(tool).filter((key) => !FIELDS.includes(key) && !REAL_WORDS.test(key));
  const typo = others.find((key) => didYouMean(key, unset));
  const problem =
    (uncallable && `"${uncallable}" must be a function.`) ??
    (typo && `It has a field "${typo}".${didYouMean(typo, unset)}`) ??
    advise(validate(given), given);
  if (problem) throw new Error(`The tool "${tool.name}" is not well declared. ${problem}`);
}

/** Throws if a fallback names no tool, which would otherwise show only on the day it is needed. */
export function checkFallbacks(tools: readonly Tool[]): void {
  const names = tools.map((tool) => tool.name);
  for (const { name, fallback } of tools) {
    if (fallback === undefined || names.includes(fallback)) continue;
    const hint = didYouMean(fallback, names);
    throw new Error(`The fallback of "${name}" is "${fallback}", which is no tool.${hint}`);
  }
}
