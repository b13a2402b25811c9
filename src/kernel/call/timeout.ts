/**
 * Gives every attempt a deadline, as a signal. A tool may ignore its signal, so `runTool` also stops
 * waiting when it fires. Nothing can tell whether the effect happened, and the outcome says so.
 */
import { deadline } from "../clock.ts";
import type { Step } from "./step.ts";
import { type Call, inputOf } from "./call.ts";

/** Long enough for a slow service, short enough that a person is still watching. */
const DEFAULT_TIMEOUT_MS = 30_000;

export const timeout: Step<Call> = async (call, next) => {
  const { signal, cancel } = deadline(call.session.clock, timeoutOf(call), call.signal);
  try {
    return await next({ ...call, signal });
  } finally {
    cancel();
  }
};

export function timeoutOf(call: Call): number {
  return call.tool.timeoutFor?.(inputOf(call)) ?? call.tool.timeoutMs ?? DEFAULT_TIMEOUT_MS;
}
