/**
 * A tool's result is input too, and deserves no more trust than its arguments did. It may be
 * wrong, it may hold a secret, and it may be larger than the model's whole window.
 */
import { within } from "../kernel/clock.ts";
import { broke, messageOf, type Outcome } from "../kernel/outcome.ts";
import type { Call, Proposal, Step } from "../kernel/pipeline.ts";
import type { Tool } from "../kernel/tool.ts";
import { compileSchema, type Validator } from "../schema/compile.ts";
import { advise } from "./advice.ts";
import { timeoutOf } from "./timeout.ts";

/** Masks first, so that the cut cannot leave half a secret that no longer looks like one. */
export function maskAndCut(mask: (text: string) => string, limit: () => number): Step<Proposal> {
  return async (call, next) => {
    const maxOutput = limit();
    const outcome = await next({ ...call, maxOutput });
    const output = cut(mask(outcome.output), maxOutput).toWellFormed();
    return output === outcome.output ? outcome : { ...outcome, output };
  };
}

/** Keeps the start and the end: a log says at the top what it is, and at the bottom how it went. */
export function cut(text: string, most: number): string {
  if (text.length <= most) return text;
  const note = (omitted: number): string => `\n[… ${omitted} characters cut …]\n`;
  const half = Math.max(0, Math.floor((most - note(text.length).length) / 2));
  const start = text.slice(0, half).replace(/[\ud800-\udbff]$/, "");
  const end = text.slice(text.length - half).replace(/^[\udc00-\udfff]/, "");
  return start + note(text.length - start.length - end.length) + end;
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
  return typeof waited === "string" ? "the check of it did not finish." : waited.value;
}

const validators = new WeakMap<Tool, Validator>();

/** Throws if the tool's output schema is broken. */
export function outputValidator(tool: Tool): Validator {
  try {
    const validate = validators.get(tool) ?? compileSchema(tool.outputSchema ?? true);
    validators.set(tool, validate);
    return validate;
  } catch (error) {
    throw new Error(`The outputSchema of "${tool.name}" is broken: ${messageOf(error)}.`);
  }
}
