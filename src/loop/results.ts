/** What a session's caller gets back. A result is in the journal first, or else says that it is not. */
import { messageOf, type Outcome, refused } from "../kernel/outcome.ts";
import type { RunResult } from "../session/events.ts";
import type { SessionRecord } from "../session/record.ts";

export interface CallResult extends Pick<Outcome, "status" | "code" | "output"> {
  readonly callId: string;
  /** Set, with the cause, if this result is not in the journal. */
  readonly unstored?: string;
}

/** The result of the call that was decided on and, if a run was waiting for it, of that run. */
export type Decided = CallResult & Partial<RunResult>;

export function resultOf(callId: string, { status, code, output }: Outcome): CallResult {
  return { callId, status, ...(code && { code }), output };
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
    record.emit({ type: "notice", text: unstored });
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
