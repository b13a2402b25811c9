/**
 * A tool's result is input too, and deserves no more trust than its arguments did. It may be
 * wrong, it may hold a secret, and it may be larger than the model's whole window.
 */

import { within } from "../../kernel/clock.ts";
import { blaming, broke, messageOf, type Outcome } from "../../kernel/outcome.ts";
import type { Call, Proposal, Step } from "../../kernel/pipeline.ts";
import type { Tool } from "../../kernel/tool.ts";
import { compileSchema, type Validator } from "../../schema/compile.ts";
import { cut } from "../../session/cut.ts";
import { advise } from "../gate/advice.ts";
import { timeoutOf } from "./timeout.ts";

/** Masks first, so that the cut cannot leave half a secret that no longer looks like one. */
export function maskAndCut(mask: (text: string) => string, limit: () => number): Step<Proposal> {
  return async (call, next) => {
    const outcome = await next(call);
    const output = cut(mask(outcome.output), limit()).toWellFormed();
    return output === outcome.output ? outcome : { ...outcome, output };
  };
}

export const checkResult: Step = (call, next) =>
  call.tool.outputSchema || call.tool.verify ? checked(call, next(call)) : next(call);

async function checked(call: Call, running: Promise<Outcome>): Promise<Outcome> {
  const outcome = await running;
  if (outcome.status !== "ok") return outcome;
  const problem = await problemWith(outcome.value, call).catch(messageOf);
  if (!problem) return outcome;
  return broke("bad_output", `${call.name} ran, but its result is wrong: ${problem}`);
}

async function problemWith(value: unknown, call: Call): Promise<string | undefined> {
  const { tool, input, session, signal } = call;
  const json = value === undefined ? undefined : JSON.parse(JSON.stringify(value));
  const issues = outputValidator(tool)(json);
  if (issues.length > 0) return advise(issues, json);
  const verifying = Promise.resolve(tool.verify?.(input, value));
  const waited = await within(session.clock, timeoutOf(call), signal, verifying);
  if (typeof waited === "string") return "the check of it did not finish.";
  // From plain JavaScript, `false` surely means that the check failed, and `true` that it passed.
  const found: unknown = waited.value;
  return found === false ? "its own check failed." : found === true ? undefined : waited.value;
}

const validators = new WeakMap<Tool, Validator>();

/** Throws if the tool's output schema is broken. */
export function outputValidator(tool: Tool): Validator {
  const validate =
    validators.get(tool) ??
    blaming(`The outputSchema of "${tool.name}" is broken`, () =>
      compileSchema(tool.outputSchema ?? true),
    );
  validators.set(tool, validate);
  return validate;
}
