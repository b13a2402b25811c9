/**
 * A model can read only so much, and every token costs. This part cuts large results, compacts a
 * history before it overflows, counts what each turn spends, and stops a run at its budget.
 * Lesson 12.
 */
import { stopFor } from "../../kernel/loop/loop.ts";
import { ModelError } from "../../kernel/loop/model.ts";
import type { Part, Running, Turned } from "../../kernel/part.ts";
import { COUNT } from "../../schema/shapes.ts";
import type {} from "../program.ts";
import { Compactions } from "./history.ts";
import { ContextWindow } from "./window.ts";

declare module "../../kernel/part.ts" {
  interface Settings {
    /** For one session, input and output together. */
    readonly tokenBudget?: number;
  }
}
declare module "../../kernel/tool.ts" {
  interface ToolContext {
    /** Output longer than this many characters will be cut. */
    readonly maxOutput: number;
  }
}
declare module "../program.ts" {
  interface Members {
    /** Shortens the history now. Returns whether there was anything to shorten. */
    compact(options?: ActionOptions): Promise<boolean>;
  }
}

export const context: Part = {
  name: "context",
  declares: {
    tool: { instructs: "function" },
    settings: { tokenBudget: COUNT, contextWindow: COUNT },
    events: ["compacted", "summary_discarded"],
  },
  start(kernel) {
    const window = new ContextWindow(kernel);
    const { tokenBudget } = kernel.settings;
    return {
      fold: Compactions,
      room: (call) => Math.max(window.maxOutput, window.instructs(call) ? window.tokens : 0),
      lend: () => ({ maxOutput: window.maxOutput }),
      turn: (run, next) => withRoom(window, run, next),
      stop: tokenBudget ? window.budget(tokenBudget) : [],
      members: ({ record, change }) => ({
        compact: (options = {}) =>
          change({ method: "compact", options }, (signal) => window.compact(record, signal)),
      }),
    };
  },
};

/** Making room can take more than one try. */
const MAX_OVERFLOWS = 3;

/** A size is only an estimate. So when the provider says that it does not fit, this asks again. */
async function withRoom(
  window: ContextWindow,
  run: Running,
  next: (run: Running) => Promise<Turned>,
): Promise<Turned> {
  const { kernel, session, signal } = run;
  let hasSpoken = false;
  const model = window.metered(run.model, () => {
    hasSpoken = true;
  });
  let overflow: ModelError | undefined;
  for (let overflows = 0; ; overflows++) {
    const before = session.messages;
    const input = await window.prepare(session, signal, overflow);
    // A compaction spends tokens, so after one the stops are asked again.
    const ending = input.messages === before ? undefined : await stopFor(run);
    if (ending) return ending;
    try {
      return await next({ kernel, session, model, signal, input });
    } catch (error) {
      if (!(error instanceof ModelError && error.kind === "overflow")) throw error;
      if (overflows === MAX_OVERFLOWS) throw error;
      if (hasSpoken) session.emit({ type: "turn_restarted", reason: error.message });
      overflow = error;
    }
  }
}
