/** What the page says about each step and link. The list and its order come from step-names.ts. */

/** build.ts fills this in. */
declare const STEP_NAMES: readonly string[];
export const STEPS: readonly string[] = STEP_NAMES;

/** Without these, a call could lack its record, its ending or its tool. */
export const ALWAYS_ON = ["report", "waiting", "contain", "gate"];

/** A check and its recheck share a switch: `rate.check` and `rate.recheck` are both `rate`. */
export function switchOf(step: string): string {
  return step.replace(/\..*/, "");
}

/** Whether the step repeats an earlier one, because the call may have waited since. */
export function isRepeat(step: string): boolean {
  return /\.(recheck|again)$/.test(step);
}

/** The step that asks the links. */
export const JUDGE = "judge.first";

/** The links that the levels use. The others are about files, commands, roles and lists of tools. */
export const LINKS = ["flow", "tool_policy", "mode"];

export const PURPOSES: Readonly<Record<string, string>> = {
  report: "records the call",
  waiting: "lets a call wait for a person",
  contain: "hides secrets in results",
  repetition: "notices repeated calls",
  gate: "checks name and arguments",
  parseInput: "runs a schema's own check",
  approval: "puts questions to a person",
  judge: "asks each link",
  fallback: "tries another tool",
  retry: "tries again, if that is safe",
  queue: "queues calls",
  breaker: "rests a broken tool",
  rate: "limits how often",
  writeAhead: "stores the start first",
  noteFlow: "notes untrusted text",
  results: "checks the result",
  parseResult: "applies a schema to the result",
  flow: "follows untrusted text",
  tool_policy: "applies your rule",
  mode: "asks about risky tools",
};
