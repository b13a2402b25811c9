/**
 * A tool can return without an error and still be wrong. This checks its result and its effect.
 * Lesson 14.
 */
import { advise } from "../../kernel/advice.ts";
import { type Call, inputOf } from "../../kernel/call/call.ts";
import { timeoutOf } from "../../kernel/call/timeout.ts";
import { within } from "../../kernel/clock.ts";
import { blaming, broke, messageOf, type Outcome } from "../../kernel/outcome.ts";
import type { Part } from "../../kernel/part.ts";
import type { Tool } from "../../kernel/tool.ts";
import { type Bounded, boundFor } from "../../schema/bounded.ts";
import type { Schema } from "../../schema/check.ts";
import { compileSchema, type Validator } from "../../schema/compile.ts";
import { plainSchema } from "../../schema/standard.ts";

declare module "../../kernel/tool.ts" {
  interface Tool<Input> {
    readonly outputSchema?: Schema;
    /** Checks the effect after a run. Returns what is wrong, or `undefined`. */
    verify?(input: Input, result: unknown): Eventually<string | undefined>;
  }
}

export const results: Part = {
  name: "results",
  declares: { tool: { outputSchema: true, verify: "function" } },
  start({ options }) {
    const validators = new WeakMap<Tool, Validator>();
    return {
      admit(tool) {
        if (tool.outputSchema === undefined) return;
        const compile = (): Validator => compileOutput(tool.outputSchema, options.bounded);
        validators.set(tool, blaming(`The outputSchema of "${tool.name}" is broken`, compile));
      },
      async result(call, next) {
        const outcome = await next();
        const validate = validators.get(call.tool);
        if (outcome.status !== "ok" || !(validate || call.tool.verify)) return outcome;
        const problem = await problemWith(outcome.value, call, validate).catch(messageOf);
        return problem ? wrongResult(call, problem) : outcome;
      },
    };
  },
};

export function wrongResult({ name }: Call, problem: string): Outcome {
  return broke("bad_output", `${name} ran, but its result is wrong: ${problem}`);
}

/** Rejects if a check of a result takes longer than the tool itself may. */
export async function inTime<T>(call: Call, check: T | Promise<T>): Promise<T> {
  const waited = await within(call.session.clock, timeoutOf(call), call.signal, check);
  if (typeof waited === "string") throw new Error("the check of it did not finish.");
  return waited.value;
}

async function problemWith(
  value: unknown,
  call: Call,
  validate?: Validator,
): Promise<string | undefined> {
  const json = value === undefined ? undefined : JSON.parse(JSON.stringify(value));
  const issues = validate?.(json) ?? [];
  if (issues.length > 0) return advise(issues, json);
  if (!call.tool.verify) return undefined;
  const found: unknown = await inTime(call, call.tool.verify(inputOf(call), value));
  // From plain JavaScript, `false` surely means that the check failed, and `true` that it passed.
  if (typeof found === "boolean") return found ? undefined : "its own check failed.";
  return found as string | undefined;
}

/** A result can be far larger than an input, and the tool has already run. */
const OUTPUT_MS = { least: 2_000, perMegabyte: 5_000 };

function compileOutput(declared: unknown, bounded?: Bounded): Validator {
  const schema = plainSchema(declared);
  const validate = compileSchema(schema);
  const bound = boundFor(schema, bounded);
  if (!bound) return validate;
  return (value) => {
    const megabytes = Math.floor((JSON.stringify(value)?.length ?? 0) / 1e6);
    return bound(() => validate(value), OUTPUT_MS.least + megabytes * OUTPUT_MS.perMegabyte);
  };
}
