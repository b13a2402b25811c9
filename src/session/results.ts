/** What a session's caller gets back. A result is in the journal first, or else says that it is not. */
import type { CallResult } from "../governance/program.ts";
import { messageOf, type Outcome, refused } from "../kernel/outcome.ts";
import type { RunResult } from "../kernel/record/events.ts";
import type { SessionRecord } from "../kernel/record/record.ts";

/** The result of the call that was decided on and, if a run was waiting for it, of that run. */
export type Decided = CallResult & Partial<RunResult>;

export function resultOf(
  callId: string,
  { status, code, output, media }: Omit<CallResult, "callId">,
): CallResult {
  return { callId, status, ...(code && { code }), output, ...(media && { media }) };
}

/** Unless it was asked for, `value` is left out when a result is logged or sent on as JSON. */
export function withValue<R extends CallResult>(
  result: R,
  outcome: Outcome,
  enumerable = false,
): R {
  if (outcome.status !== "ok") return result;
  return Object.defineProperty(result, "value", { value: outcome.value, enumerable });
}

/** The result of a request that made no call, such as an approval of an unknown id. */
export function noCall(why: string, callId = ""): CallResult {
  return resultOf(callId, refused("not_run", why));
}

export async function stored<Result extends Partial<Decided>>(
  record: SessionRecord,
  result: Result,
  signal?: AbortSignal,
): Promise<Result> {
  try {
    await record.flush(signal);
    return result;
  } catch (error) {
    const unstored = `The journal cannot be written: ${messageOf(error)}`;
    record.tell({ type: "notice", text: unstored });
    // Many callers only show these two texts, so they say it as well.
    const { output, reason, detail } = result;
    return {
      ...result,
      ...(output !== undefined && { output: `${output}\n[${unstored}]` }),
      ...(reason && !detail && { detail: unstored }),
      unstored,
    };
  }
}
