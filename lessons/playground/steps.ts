/** What the page says about each step and link. The list and its order come from harness.ts. */

/** build.ts fills this in. */
declare const STEP_NAMES: readonly string[];
export const STEPS: readonly string[] = STEP_NAMES;

/** Without these two, there is no record and no tool to run. */
export const ALWAYS_ON = ["report", "gate"];

/** A check and its recheck share a switch: `rate.check` and `rate.recheck` are both `rate`. */
export function switchOf(step: string): string {
  return step.replace(/\..*/, "");
}

/** The links that the levels use. The others are about files, commands, roles and lists of tools. */
export const LINKS = ["flow", "tool_policy", "mode"];

export const PURPOSES: Readonly<Record<string, string>> = {
  report: "records the call",
  circles: "notices repeated calls",
  maskAndCut: "hides secrets in results",
  gate: "checks name and arguments",
  parseInput: "runs a schema's own check",
  approval: "puts questions to a person",
  permission: "asks each link",
  fallback: "tries another tool",
  retry: "tries again, if that is safe",
  concurrencyLimit: "queues calls",
  breaker: "rests a broken tool",
  rate: "limits how often",
  writeAhead: "stores the start first",
  noteFlow: "notes untrusted text",
  checkResult: "checks the result",
  timeout: "limits the wait",
  flow: "follows untrusted text",
  tool_policy: "applies your rule",
  mode: "asks about risky tools",
};
