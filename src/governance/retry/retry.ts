/**
 * Tries a call again when it broke. A payment that timed out may have gone through, so this is
 * only for a tool that says it is idempotent, whatever its `retries` says.
 */

import { backoff, sleep } from "../../kernel/clock.ts";
import { type Outcome, saysNotRun } from "../../kernel/outcome.ts";
import type { Step } from "../../kernel/call/step.ts";
import type { Tool } from "../../kernel/tool.ts";
import type { Call } from "../../kernel/call/call.ts";

/** Most temporary faults are over by the third attempt. */
const DEFAULT_RETRIES = 2;
const FIRST_WAIT_MS = 200;
const LONGEST_WAIT_MS = 5_000;

export const retry: Step<Call> = async (call, next) => {
  const { id: callId, name: tool, session, signal } = call;
  let outcome = await next(call);
  for (let attempt = 0; attempt < retriesOf(call.tool) && isBreakdown(outcome); attempt++) {
    const waitMs = backoff(session.clock, attempt, FIRST_WAIT_MS, LONGEST_WAIT_MS);
    session.emit({ type: "call_retried", callId, tool, reason: outcome.output, waitMs });
    await sleep(session.clock, waitMs, signal);
    const again = await next({ ...call, waited: true, isRetry: true });
    // An earlier attempt did run, so its outcome is kept.
    if (saysNotRun(again)) break;
    outcome = again;
  }
  return outcome;
};

export function retriesOf(tool: Tool): number {
  return tool.idempotent ? (tool.retries ?? DEFAULT_RETRIES) : 0;
}

/** Whether the tool itself broke. An expected failure or an abort does not count. */
export function isBreakdown({ status, code }: Outcome): boolean {
  return status === "error" && code !== "aborted" && code !== "outcome_unknown";
}
