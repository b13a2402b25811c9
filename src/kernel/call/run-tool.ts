/**
 * The only place that calls a tool's `run`. Whatever the tool does (returns, fails, throws, or
 * ignores its signal), what comes out is an outcome. This never rejects.
 */

import type { JsonObject } from "../../schema/values.ts";
import { TimeUp, until } from "../clock.ts";
import { broke, interrupted, messageOf, type Outcome, ToolFailure } from "../outcome.ts";
import { type FullContext, riskOf, type Tool, type ToolContext } from "../tool.ts";

interface Runnable {
  readonly tool: Tool;
  readonly input: JsonObject;
  readonly signal?: AbortSignal;
}

/** What a tool is told about where it runs. */
export type Surroundings = Omit<FullContext, "signal" | "fail" | "soFar">;

const NO_SESSION: Surroundings = {
  callId: "",
  session: "",
  agent: undefined,
  principal: undefined,
  maxOutput: Infinity,
  mayRead: () => true,
  mayWrite: () => true,
  untrustedSource: undefined,
  markUntrusted() {},
  attach() {},
  undoWith() {},
};

/** Returns when the tool does, or when `signal` fires, whichever is first. */
export async function runTool(
  { tool, input, signal = new AbortController().signal }: Runnable,
  surroundings = NO_SESSION,
): Promise<Outcome> {
  if (signal.aborted) return interrupted(tool.name);
  let outputSoFar = (): string => "";
  const running = outcomeOf(tool, input, {
    signal,
    fail: (code, message) => new ToolFailure(String(code), message),
    soFar(output) {
      outputSoFar = output;
    },
    ...surroundings,
  });
  const waited = await until(signal, running);
  if (waited !== "aborted") return waited.value;

  const code = signal.reason instanceof TimeUp ? "timeout" : "aborted";
  const output = describeCutShort(tool, signal.reason, outputSoFar);
  return { status: "error", code, output, lingering: running };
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

function describeCutShort(tool: Tool, reason: unknown, outputSoFar: () => string): string {
  const what = reason instanceof TimeUp ? `timed out after ${reason.ms} ms` : "was interrupted";
  const isHarmless = tool.idempotent || riskOf(tool) === "L1";
  const warning = isHarmless ? "" : " It may have taken effect. Check before you try it again.";
  const text = `${tool.name} ${what}.${warning}`;
  try {
    const soFar = outputSoFar();
    return soFar ? `${text} Its output so far:\n${soFar}` : text;
  } catch {
    // An error in the tool's own function must not hide that the call was cut short.
    return text;
  }
}
