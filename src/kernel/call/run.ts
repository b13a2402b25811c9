/** The end of the pipeline: runs the tool on a copy of the judged input, and tells it where it is. */

import type { Media, Outcome } from "../outcome.ts";
import { runTool, type Surroundings } from "./run-tool.ts";
import type { Allowance } from "../tool.ts";
import type { JsonObject } from "../../schema/values.ts";
import type { Mask } from "../../session/masked.ts";
import { leftOut, mediaProblem } from "../media.ts";
import { type Call, inputOf } from "./call.ts";

/** What the harness knows of a session's rights and of what it has read. */
export interface Standing extends Allowance, Pick<Surroundings, "mayWrite" | "untrustedSource"> {
  /** For Bridle's own tools. It reaches their context, but is no part of the public type. */
  readonly mask?: Mask;
}

const UNLIMITED: Standing = {
  maxOutput: Infinity,
  mayRead: () => true,
  mayWrite: () => true,
  untrustedSource: undefined,
};

export async function run(call: Call, standing = UNLIMITED): Promise<Outcome> {
  const { id, tool, session, signal } = call;
  const media: Media[] = [];
  const remarks: string[] = [];
  const own: Omit<Surroundings, keyof Standing> = {
    callId: id,
    session: session.root.name,
    agent: session.root === session ? undefined : session.name,
    principal: session.principal,
    attach({ mimeType, data }) {
      const problem = mediaProblem({ mimeType, data }, media.length);
      if (problem) remarks.push(leftOut([{ mimeType, data }], `because ${problem}`));
      else media.push({ mimeType, data });
    },
    markUntrusted(untrusted) {
      if (session.state.open.has(id)) session.emit({ type: "flow_noted", untrusted });
    },
    undoWith: (name, input) => declareUndo(call, name, input),
  };
  let outcome = await runTool({ tool, input: inputOf(call), signal }, Object.assign(own, standing));
  if (remarks.length > 0) outcome = { ...outcome, output: [outcome.output, ...remarks].join("\n") };
  if (media.length > 0) outcome = { ...outcome, media: [...media] };
  const undo = session.state.open.get(id)?.undo;
  return outcome.status === "ok" && undo ? { ...outcome, undo } : outcome;
}

/** It is an event of its own, so that it survives a crash during the change. */
function declareUndo(call: Call, name: string, input: JsonObject): Promise<void> | undefined {
  const { id: callId, name: tool, session, signal } = call;
  // A tool that outlives its timeout may get here after the call has ended.
  if (!session.state.open.has(callId)) return undefined;
  const undo = { name, input: JSON.parse(JSON.stringify(input)) };
  session.emit({ type: "undo_declared", callId, tool, undo });
  // A journal that fails is reported with the call's result.
  return session.flush(signal).catch(() => {});
}
