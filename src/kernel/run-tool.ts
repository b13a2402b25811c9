/**
 * The only place that calls a tool's `run`. Whatever the tool does (returns, fails, throws, or
 * returns something that has no JSON), what comes out is an outcome. This never rejects.
 */
import { broke, messageOf, type Outcome, ToolFailure, type Undo } from "./outcome.ts";
import type { Call } from "./pipeline.ts";
import type { Allowance, ToolContext } from "./tool.ts";

/** Only the tool and its input are needed. The steps of a pipeline fill in the rest. */
type Runnable = Pick<Call, "tool" | "input"> & Partial<Call>;

const UNLIMITED: Allowance = { maxOutput: Infinity, mayRead: () => true };

export async function runTool(call: Runnable, allowance = UNLIMITED): Promise<Outcome> {
  let undo: Undo | undefined;
  const context = contextFor(call, allowance, (name, input) => {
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

function contextFor(
  { id = "", session, signal, attempt }: Runnable,
  { maxOutput, mayRead }: Allowance,
  undoWith: ToolContext["undoWith"],
): ToolContext {
  const context: Omit<ToolContext, "signal"> & Controlled = {
    callId: id,
    session: session?.root.name ?? "",
    agent: session?.root === session ? undefined : session?.name,
    principal: session?.principal,
    maxOutput,
    mayRead,
    undoWith,
    fail: (code, message) => new ToolFailure(code, message),
    soFar(output) {
      if (attempt) attempt.outputSoFar = output;
    },
    [CONTROLLER]: attempt?.controller ?? (signal ? { signal } : new AbortController()),
  };
  return Object.defineProperty(context, "signal", LAZY_SIGNAL) as Controlled & ToolContext;
}

const CONTROLLER = Symbol("controller");
type Controlled = { readonly [CONTROLLER]: Pick<AbortController, "signal"> };

/** A signal costs more to make than the whole of the gate, and most tools never look at theirs. */
const LAZY_SIGNAL = {
  enumerable: true,
  get(this: Controlled): AbortSignal {
    return this[CONTROLLER].signal;
  },
};
