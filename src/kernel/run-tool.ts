/**
 * The only place that calls a tool's `run`. Whatever the tool does (returns, fails, throws, or
 * returns something that has no JSON), what comes out is an outcome. This never rejects.
 */
import { broke, messageOf, type Outcome, ToolFailure, type Undo } from "./outcome.ts";
import type { Call } from "./pipeline.ts";
import type { ToolContext } from "./tool.ts";

/** Only the tool and its input are needed. The steps of a pipeline fill in the rest. */
type Runnable = Pick<Call, "tool" | "input"> & Partial<Call>;

export async function runTool(call: Runnable): Promise<Outcome> {
  let undo: Undo | undefined;
  const context = contextFor(call, (name, input) => {
    undo = { name, input: JSON.parse(JSON.stringify(input)) };
  });
  try {
    const result = await call.tool.run(call.input, context);
    if (result instanceof Error) throw result;
    return succeeded(call.tool.name, result, undo);
  } catch (error) {
    if (error instanceof ToolFailure) {
      return { status: "failed", code: error.code, output: error.message };
    }
    return broke("exception", `${call.tool.name} broke: ${messageOf(error)}`);
  }
}

function succeeded(name: string, value: unknown, undo: Undo | undefined): Outcome {
  try {
    const output = typeof value === "string" ? value : JSON.stringify(value);
    return { status: "ok", output: output ?? "", value, undo };
  } catch (error) {
    return broke("bad_output", `${name} ran, but its result is not JSON: ${messageOf(error)}`);
  }
}

function contextFor(call: Runnable, undoWith: ToolContext["undoWith"]): ToolContext {
  return {
    // A signal is costly to make, and most tools never look at it.
    get signal() {
      return call.controller?.signal ?? call.signal ?? new AbortController().signal;
    },
    callId: call.id ?? "",
    session: call.session?.root.name ?? "",
    agent: call.session?.root === call.session ? undefined : call.session?.name,
    principal: call.session?.principal,
    maxOutput: call.maxOutput ?? Infinity,
    mayRead: call.mayRead ?? (() => true),
    soFar: call.soFar ?? (() => {}),
    fail: (code, message) => new ToolFailure(code, message),
    undoWith,
  };
}
