/** A tool can return without an error and still be wrong. This checks its result and its effect. */

import { within } from "../../kernel/clock.ts";
import { broke, messageOf, type Outcome } from "../../kernel/outcome.ts";
import type { Step } from "../../kernel/call/step.ts";
import { parse } from "../../schema/standard.ts";
import { type Call, inputOf } from "../../kernel/call/call.ts";
import { advise } from "../../kernel/advice.ts";
import { timeoutOf } from "../../kernel/call/timeout.ts";

export const checkResult: Step<Call> = async (call, next) => {
  const outcome = await next(call);
  if (outcome.status !== "ok" || !(call.tool.outputSchema || call.tool.verify)) return outcome;
  const checked = await check(outcome, call).catch((error) => ({ problem: messageOf(error) }));
  if (!("problem" in checked)) return checked;
  return broke("bad_output", `${call.name} ran, but its result is wrong: ${checked.problem}`);
};

type Success = Extract<Outcome, { status: "ok" }>;

/** A Standard Schema's value replaces the result, so a field that it strips is never shown. */
async function check(outcome: Success, call: Call): Promise<Success | { problem: string }> {
  const schema = call.compiled.standard.output;
  let result = outcome;
  if (schema) {
    const parsing = parse(schema, outcome.value);
    const waited = await within(call.session.clock, timeoutOf(call), call.signal, parsing);
    if (typeof waited === "string") return { problem: UNFINISHED };
    if ("problems" in waited.value) return { problem: waited.value.problems.join("; ") };
    const { value } = waited.value;
    result = {
      ...outcome,
      value,
      output: typeof value === "string" ? value : (JSON.stringify(value) ?? ""),
    };
  }
  const problem = await problemWith(result.value, call);
  return problem ? { problem } : result;
}

const UNFINISHED = "the check of it did not finish.";

async function problemWith(value: unknown, call: Call): Promise<string | undefined> {
  const { tool, compiled, session, signal } = call;
  const json = value === undefined ? undefined : JSON.parse(JSON.stringify(value));
  const issues = compiled.validateOutput(json);
  if (issues.length > 0) return advise(issues, json);
  if (!tool.verify) return undefined;
  const verifying = tool.verify(inputOf(call), value);
  const waited = await within(session.clock, timeoutOf(call), signal, verifying);
  if (typeof waited === "string") return UNFINISHED;
  // From plain JavaScript, `false` surely means that the check failed, and `true` that it passed.
  const found: unknown = waited.value;
  return found === false ? "its own check failed." : found === true ? undefined : waited.value;
}
