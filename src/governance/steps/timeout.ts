/**
 * Gives every call an end. A signal only asks a tool to stop, and a tool may not listen, so this
 * step also stops waiting. What it cannot do is know whether the effect happened, and it says so.
 */
import { TIME_UP, within } from "../../kernel/clock.ts";
import { interrupted } from "../../kernel/outcome.ts";
import type { Attempt, Call, Step } from "../../kernel/pipeline.ts";
import { riskOf } from "../../kernel/tool.ts";

/** Long enough for a slow service, short enough that a person is still watching. */
const DEFAULT_TIMEOUT_MS = 30_000;

export const timeout: Step = async (call, next) => {
  const { tool, session, signal } = call;
  if (signal?.aborted) return interrupted(tool.name);

  const ms = timeoutOf(call);
  const attempt: Attempt = { controller: new AbortController() };
  const work = next({ ...call, attempt });
  const waited = await within(session.clock, ms, signal, work);
  if (typeof waited !== "string") return waited.value;

  attempt.controller.abort(waited === "timeout" ? TIME_UP : undefined);
  const what = waited === "timeout" ? `timed out after ${ms} ms` : "was interrupted";
  let output = `${tool.name} ${what}.`;
  const isHarmless = tool.idempotent || riskOf(tool) === "L1";
  if (!isHarmless) output += " It may have taken effect. Check before you try it again.";
  const soFar = outputSoFar(attempt);
  if (soFar) output += ` Its output so far:\n${soFar}`;
  return { status: "error", code: waited, output, lingering: work };
};

/** It is the tool's code, and its fault must not hide that the call was cut short. */
function outputSoFar(attempt: Attempt): string | undefined {
  try {
    return attempt.outputSoFar?.();
  } catch {
    return undefined;
  }
}

export function timeoutOf({ tool, input }: Call): number {
  return tool.timeoutFor?.(input) ?? tool.timeoutMs ?? DEFAULT_TIMEOUT_MS;
}
