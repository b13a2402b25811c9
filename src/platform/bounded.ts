/**
 * A regular expression can run for years, and no timer fires while it does. Node can interrupt a
 * script that it runs in a context, and with it any function that the script calls.
 */

import { createContext, Script } from "node:vm";
import { codeOf } from "./errors.ts";

/** A sane pattern takes microseconds. */
const BOUND_MS = 1_000;

let runner: { script: Script; context: { work?: () => unknown } } | undefined;

/** Throws if `work` overruns. */
export function bounded<T>(work: () => T, ms = BOUND_MS): T {
  runner ??= { script: new Script("work()"), context: createContext({}) };
  runner.context.work = work;
  try {
    return runner.script.runInContext(runner.context, { timeout: ms });
  } catch (error) {
    if (codeOf(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new Error(`a pattern ran for more than ${ms} ms, and was stopped`);
  } finally {
    runner.context.work = undefined;
  }
}
