/**
 * The only place that calls a tool's `run`. Whatever the tool does (returns, fails, throws, or
 * ignores its signal), what comes out is an outcome. This never rejects. Lesson 2.
 */
import type { JsonObject } from "../../schema/values.ts";
import { systemClock } from "../clock.ts";
import { broke, CHECK_FIRST, messageOf, type Outcome, ToolFailure } from "../outcome.ts";
import { riskOf, type Tool, type ToolContext } from "../tool.ts";
import { Timeout } from "./timeout.ts";

/** Returns when the tool does, or when `timeout` gives up. `lent` joins the tool's context. */
export async function runTool(
  { tool, input }: { readonly tool: Tool; readonly input: JsonObject },
  timeout = new Timeout(systemClock, tool.timeoutMs),
  lent: readonly Partial<ToolContext>[] = [],
): Promise<Outcome> {
  let outputSoFar = (): string => "";
  const own: Partial<ToolContext> = {
    get signal() {
      return timeout.signal;
    },
    fail: (code, message) => new ToolFailure(String(code), message),
    soFar(output) {
      outputSoFar = output;
    },
  };
  let running: Promise<Outcome> | undefined;
  const waited = await timeout.race(() => {
    running = outcomeOf(tool, input, Object.assign(own, ...lent));
    return running;
  });
  if (typeof waited !== "string") return waited.value;
  const what = waited === "timeout" ? `timed out after ${timeout.ms} ms` : "was interrupted";
  const output = describeCutShort(tool, what, outputSoFar);
  return { status: "error", code: waited, output, lingering: running };
}

async function outcomeOf(tool: Tool, input: JsonObject, context: ToolContext): Promise<Outcome> {
  try {
    const result = await tool.run(input, context);
    if (result instanceof Error) throw result;
    return succeeded(tool.name, result);
  } catch (error) {
    if (error instanceof ToolFailure) {
      return { status: "failed", code: error.code, output: error.message };
    }
    return broke("exception", `${tool.name} broke: ${messageOf(error)}`);
  }
}

function succeeded(name: string, value: unknown): Outcome {
  try {
    const output = typeof value === "string" ? value : JSON.stringify(value);
    return { status: "ok", output: output ?? "", value };
  } catch (error) {
    return broke("bad_output", `${name} ran, but its result is not JSON: ${messageOf(error)}`);
  }
}

function describeCutShort(tool: Tool, what: string, outputSoFar: () => string): string {
  const isHarmless = tool.idempotent || riskOf(tool) === "L1";
  const text = `${tool.name} ${what}.${isHarmless ? "" : ` ${CHECK_FIRST}`}`;
  try {
    const soFar = outputSoFar();
    return soFar ? `${text} Its output so far:\n${soFar}` : text;
  } catch {
    // An error in the tool's own function must not hide that the call was cut short.
    return text;
  }
}
