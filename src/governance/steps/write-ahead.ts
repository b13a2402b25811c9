/**
 * Records "started" before a tool runs, and for a tool that changes something, waits until that is
 * safely stored. After a crash, a call without this record has certainly not run.
 */
import { interrupted, messageOf, refused } from "../../kernel/outcome.ts";
import type { Step } from "../../kernel/pipeline.ts";
import { riskOf } from "../../kernel/tool.ts";

export const writeAhead: Step = async (call, next) => {
  const { id: callId, name: tool, session } = call;
  if (call.signal?.aborted) return interrupted(tool);
  const risk = riskOf(call.tool);
  const idempotent = call.tool.idempotent === true;
  session.emit({ type: "call_started", callId, tool, risk, idempotent });
  try {
    if (risk !== "L1") await session.flush();
  } catch (error) {
    const cause = `the journal cannot be written (${messageOf(error)})`;
    return refused("not_run", `${tool} did not run, because ${cause}. Mend that, and try again.`);
  }
  return await next(call);
};
