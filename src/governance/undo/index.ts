/**
 * Undo is not a second mechanism. A tool declares the call that reverses what it did, and that
 * call takes the pipeline like any other, under today's rules. Lesson 13.
 */
import { type Proposal, propose } from "../../kernel/call/call.ts";
import type { Step } from "../../kernel/call/step.ts";
import { saysNotRun } from "../../kernel/outcome.ts";
import type { Part } from "../../kernel/part.ts";
import type { SessionRecord } from "../../kernel/record/record.ts";
import type { ToolContext } from "../../kernel/tool.ts";
import { TEXT } from "../../schema/shapes.ts";
import type { JsonObject } from "../../schema/values.ts";
import type {} from "../program.ts";
import { Changes, type Undo } from "./changes.ts";

export * from "./changes.ts";

declare module "../../kernel/tool.ts" {
  interface Tool<Input> {
    /** Makes this a tool that only `undo` can call, under the rules of the tool that it names. */
    readonly undoFor?: string;
  }
  interface ToolContext {
    /**
     * Declares the call that takes this one back. It is kept even if this call then breaks or the
     * process dies. Await it to know that it is stored.
     */
    undoWith(name: string, input: JsonObject): Eventually<void>;
  }
}
declare module "../program.ts" {
  interface Members {
    /** Takes back the latest change that is left. With `skip`, passes over it instead. */
    undo(options?: ActionOptions & { skip?: boolean }): Promise<CallResult>;
  }
}

/** For Bridle's own command tool. It reaches its context, but is no part of the public type. */
export interface Noting {
  undoEvenIfFailed(name: string, input: JsonObject): Promise<void> | undefined;
  /** With no paths, undo passes over the call. */
  noteChanges(paths: readonly string[]): void;
}

/** Enough for a line on the screen. */
const PATHS_NOTED = 20;

export const undo: Part = {
  name: "undo",
  declares: { tool: { undoFor: TEXT }, events: ["undo_declared", "undo_skipped", "changes_noted"] },
  start: () => ({
    fold: Changes,
    reserves: (tool) => (tool.undoFor ? "undo" : undefined),
    lend,
    proposal: tellModel,
    fields: {
      // A call that broke may have made its change, so the undo that it declared still applies.
      call_finished({ callId, status }, { state }) {
        const undo = state.of(Changes).declared.get(callId);
        const mayHaveChanged = status === "failed" ? undo?.ifFailed : status !== "refused";
        return { undo: mayHaveChanged ? undo : undefined };
      },
    },
    members: ({ record, call }) => ({
      undo: (options = {}) =>
        call({ method: "undo", options, takes: ["skip"] }, () => proposeUndo(record, options.skip)),
    }),
  }),
};

function lend(call: Proposal): Pick<ToolContext, "undoWith"> & Noting {
  const { id: callId, name: tool, session } = call;
  return {
    undoWith: (name, input) => declareUndo(call, { name, input }),
    undoEvenIfFailed: (name, input) => declareUndo(call, { name, input, ifFailed: true }),
    noteChanges(all) {
      if (!session.state.open.has(callId)) return;
      const paths = all.slice(0, PATHS_NOTED);
      session.emit({ type: "changes_noted", callId, tool, paths, count: all.length });
    },
  };
}

/** A model that is not told would go on as if its change were still there. */
const tellModel: Step<Proposal> = (call, next) => {
  const { session } = call;
  if (call.by !== "undo" || session.messages.length === 0) return next(call);
  return next(call).then((outcome) => {
    if (saysNotRun(outcome)) return outcome;
    const text = `The user asked to undo a change. The result: ${outcome.output}`;
    session.emit({ type: "note_added", text: session.shown(text, TOLD).toWellFormed() });
    return outcome;
  });
};

/** In characters. The result of an undo is a few sentences. */
const TOLD = 2_000;

/** It is an event of its own, so that it survives a crash during the change. */
function declareUndo(call: Proposal, given: Undo): Promise<void> | undefined {
  const { id: callId, name: tool, session, signal } = call;
  // A tool that outlives its timeout may get here after the call has ended.
  if (!session.state.open.has(callId)) return undefined;
  const undo = JSON.parse(JSON.stringify(given));
  session.emit({ type: "undo_declared", callId, tool, undo });
  // A journal that fails is reported with the call's result.
  return session.flush(signal)?.catch(() => {});
}

/** The call that takes back the latest change that is left, or the reason why there is none. */
function proposeUndo(session: SessionRecord, skip = false): Proposal | string {
  // A sub-agent's change is its parent's too, and the parent may have taken it back.
  const { state } = session.root;
  const change = session.state
    .of(Changes)
    .left.findLast((own) => state.of(Changes).left.some(({ callId }) => callId === own.callId));
  if (!change) return "There is nothing to undo.";

  const { callId, tool, undo } = change;
  if ([...state.open.values()].some((call) => call.by === "undo" && call.parent === callId)) {
    return `The undo of ${tool} is waiting. Approve or reject it first.`;
  }
  if (undo && !skip) return { ...propose(session, undo.name, undo.input, "undo"), parent: callId };

  session.emit({ type: "undo_skipped", callId });
  const fate = skip ? "stays as it is" : "cannot be undone";
  return `The call of ${tool} ${fate}. The next undo takes the change before it.`;
}
