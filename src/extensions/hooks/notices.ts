/**
 * Hooks written for another agent may use what Bridle lacks. That must not stop the start, and it
 * must not pass in silence either, or someone relies on a guard that never fires.
 */
import type { Given } from "../host.ts";
import { type Entry, idleParts, isAboutTools } from "./matchers.ts";
import { EVENTS, HOOK, type Hook, type Hooks, TYPES } from "./schema.ts";

/** What a matcher is compared with, for the events that are not about a tool. */
const SUBJECTS: Readonly<Record<string, string[]>> = {
  SessionStart: ["startup", "resume"],
  SessionEnd: ["other"],
};

/** Why a hook is left out, if it is. Ignoring an `if` would let the hook allow too many calls. */
export function obstacleTo(hook: Hook): string | undefined {
  if (!TYPES.includes(hook.type)) return `Bridle has only the types ${TYPES.join(", ")}`;
  if (hook.if) return 'Bridle has no "if". Test the condition in the hook itself';
  if (hook.shell && !["sh", "bash"].includes(hook.shell)) return 'Its "shell" must be sh or bash';
  return undefined;
}

export function noticesAboutSettings({ value, source }: Given<Hooks>): string[] {
  return Object.entries(value).flatMap(([event, groups]) => {
    if (!EVENTS.some((each) => each === event)) {
      return `The ${event} hooks in ${source} never run. The events are ${EVENTS.join(", ")}.`;
    }
    const keys = groups.flatMap(({ matcher: _, hooks, ...others }) => [
      ...Object.keys(others),
      ...hooks.flatMap(Object.keys).filter((key) => !Object.hasOwn(HOOK.properties, key)),
    ]);
    return keys.map((key) => `"${key}" in a ${event} hook in ${source} is unknown, and ignored.`);
  });
}

export function noticesAboutHook(entry: Entry, toolNames: readonly string[]): string[] {
  const { event, hook, source } = entry;
  const it = `A ${event} hook of type "${hook.type}" in ${source}`;
  const obstacle = obstacleTo(hook);
  if (obstacle) return [`${it} never runs. ${obstacle}.`];

  const wayOut = isAboutTools(entry)
    ? `matches no tool. "tools" lists Bridle's names.`
    : `never runs. ${event} has only: ${SUBJECTS[event]?.join(", ")}.`;
  const idle = idleParts(entry, SUBJECTS[event] ?? toolNames);
  const notices = idle.map((part) => `The hook for "${part}" in ${source} ${wayOut}`);
  if (hook.async) notices.push(`${it} is "async", so it cannot block. Bridle still waits for it.`);
  const [foreign] = /\b(file_path|Bash)\b/.exec([hook.command, hook.args].join(" ")) ?? [];
  if (foreign && isAboutTools(entry)) {
    notices.push(`${it} looks for "${foreign}". Bridle's names are "path" and "run_command".`);
  }
  return notices;
}
