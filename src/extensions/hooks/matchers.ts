/** Which hooks a moment calls for. One that can never fire is a guard that its author believes in. */
import { blaming } from "../../kernel/outcome.ts";
import type { Given } from "../host.ts";
import { EVENTS, type Hook, type HookEvent, type Hooks } from "./schema.ts";

export interface Entry {
  readonly event: HookEvent;
  readonly matcher: string;
  readonly pattern: RegExp;
  readonly hook: Hook;
  readonly source: string;
}

/** Throws if a matcher is no regular expression. */
export function entriesOf({ value, source }: Given<Hooks>): Entry[] {
  const entries: Entry[] = [];
  for (const event of EVENTS) {
    for (const { matcher = "", hooks } of value[event] ?? []) {
      const where = `${source}: the hook's matcher "${matcher}" is wrong`;
      const pattern = blaming(where, () => patternOf(matcher));
      for (const hook of hooks) entries.push({ event, matcher, pattern, hook, source });
    }
  }
  return entries;
}

export function isAboutTools({ event }: Entry): boolean {
  return event === "PreToolUse" || event === "PostToolUse";
}

/** The part of a matcher that fits no tool, if any. An MCP server's tools may be yet to come. */
export function idlePart({ matcher }: Entry, toolNames: readonly string[]): string | undefined {
  const parts = PLAIN.test(matcher) ? matcher.split("|") : [matcher];
  const fitsSome = (part: string): boolean => toolNames.some((name) => patternOf(part).test(name));
  return parts.find((part) => !part.startsWith("mcp__") && !fitsSome(part));
}

/** Names, alone or joined by `|`, match exactly. Anything else is a regular expression. */
const PLAIN = /^[\w|-]+$/;

function patternOf(matcher: string): RegExp {
  if (matcher === "*") return /^/;
  return new RegExp(PLAIN.test(matcher) ? `^(${matcher})$` : matcher);
}
