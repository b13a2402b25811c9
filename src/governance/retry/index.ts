/**
 * Tries a call again when it broke. A payment that timed out may have gone through, so this is
 * only for a tool that says it is idempotent, whatever its `retries` says. Lesson 8.
 */
import type { Call } from "../../kernel/call/call.ts";
import type { Step } from "../../kernel/call/step.ts";
import { isBreakdown, saysNotRun } from "../../kernel/outcome.ts";
import type { Part } from "../../kernel/part.ts";
import type { Tool } from "../../kernel/tool.ts";
import { backoff, sleep } from "../waits.ts";

declare module "../../kernel/tool.ts" {
  interface Tool<Input> {
    readonly retries?: number;
  }
}
declare module "../../kernel/record/events.ts" {
  interface Events {
    call_retried: OfCall & { reason: string; waitMs: number };
  }
}

export const retry: Part = {
  name: "retry",
  declares: { tool: { retries: { type: "integer", minimum: 0 } }, events: ["call_retried"] },
  start: () => ({ attempt: tryAgain }),
};

/** Most temporary faults are over by the third attempt. */
const DEFAULT_RETRIES = 2;
const FIRST_WAIT_MS = 200;
const LONGEST_WAIT_MS = 5_000;

export const tryAgain: Step<Call> = async (call, next) => {
  const { id: callId, name: tool, session, signal } = call;
  let outcome = await next(call);
  for (let attempt = 0; attempt < retriesOf(call.tool) && isBreakdown(outcome); attempt++) {
    const waitMs = backoff(session.clock, attempt, FIRST_WAIT_MS, LONGEST_WAIT_MS);
    session.emit({ type: "call_retried", callId, tool, reason: outcome.output, waitMs });
    await sleep(session.clock, waitMs, signal);
    const again = await next(call);
    // An earlier attempt did run, so its outcome is kept. The caller must still hear of a deny.
    if (again.code === "denied") return { ...outcome, output: `${outcome.output} ${again.output}` };
    if (saysNotRun(again)) break;
    outcome = again;
  }
  return outcome;
};

export function retriesOf(tool: Tool): number {
  return tool.idempotent ? (tool.retries ?? DEFAULT_RETRIES) : 0;
}
