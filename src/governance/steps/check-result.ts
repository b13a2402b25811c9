/** A tool can return without an error and still be wrong. This checks its result and its effect. */
import { within } from "../../kernel/clock.ts";
import { broke, messageOf } from "../../kernel/outcome.ts";
import type { Step } from "../../kernel/pipeline.ts";
import { type Call, inputOf } from "../call.ts";
import { advise } from "../gate/advice.ts";
import { timeoutOf } from "./timeout.ts";

export const checkResult: Step<Call> = async (call, next) => {
  const outcome = await next(call);
  if (outcome.status !== "ok" || !(call.tool.outputSchema || call.tool.verify)) return outcome;
  const problem = await problemWith(outcome.value, call).catch(messageOf);
  if (!problem) return outcome;
  return broke("bad_output", `${call.name} ran, but its result is wrong: ${problem}`);
};

async function problemWith(value: unknown, call: Call): Promise<string | undefined> {
  const { tool, compiled, session, signal } = call;
  const json = value === undefined ? undefined : JSON.parse(JSON.stringify(value));
  const issues = compiled.validateOutput(json);
  if (issues.length > 0) return advise(issues, json);
  if (!tool.verify) return undefined;
  const verifying = tool.verify(inputOf(call), value);
  const waited = await within(session.clock, timeoutOf(call), signal, verifying);
  if (typeof waited === "string") return "the check of it did not finish.";
  // From plain JavaScript, `false` surely means that the check failed, and `true` that it passed.
  const found: unknown = waited.value;
  return found === false ? "its own check failed." : found === true ? undefined : waited.value;
}
