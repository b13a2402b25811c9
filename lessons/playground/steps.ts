/** How the page treats each step and link. The list and its order come from step-names.ts. */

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

/** Whether the page has a switch of this name that the learner can use. */
export function isSwitch(name: string): boolean {
  return [...STEPS.map(switchOf), ...LINKS].includes(name) && !ALWAYS_ON.includes(name);
}
