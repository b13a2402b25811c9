/** Which hooks a moment calls for. One that can never fire is a guard that its author believes in. */
import { blaming } from "../../kernel/outcome.ts";
import { editDistance } from "../../kernel/suggest.ts";
import type { Given } from "../host.ts";
import { EVENTS, type Hook, type HookEvent, type Hooks } from "./schema.ts";

export interface Entry {
  readonly event: HookEvent;
  readonly matcher: string;
  readonly pattern: RegExp;
  readonly hook: Hook;
  readonly source: string;
}

/** An event this close to one of ours is a typo, and no event of another agent. */
const TYPO_DISTANCE = 2;

/** Throws if an event is misspelt, or a matcher is no regular expression. */
export function entriesOf({ value, source }: Given<Hooks>): Entry[] {
  for (const name of Object.keys(value)) {
    const meant = EVENTS.find((event) => editDistance(name, event) <= TYPO_DISTANCE);
    if (!meant || meant === name) continue;
    throw new Error(`${source}: there is no hook event "${name}". Did you mean "${meant}"?`);
  }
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

/** The parts of a matcher that fit none of `names`. An MCP server's tools may be yet to come. */
export function idleParts({ matcher }: Entry, names: readonly string[]): string[] {
  const fitsSome = (part: string): boolean => names.some((name) => patternOf(part).test(name));
  function mayCome(part: string): boolean {
    const server = /^mcp__.+?__/.exec(part)?.[0];
    const isHere = server !== undefined && names.some((name) => name.startsWith(server));
    return part.startsWith("mcp__") && !SERVER_ALONE.test(part) && !isHere;
  }
  return partsOf(matcher).filter((part) => !mayCome(part) && !fitsSome(part));
}

/** Names, alone or joined by `|` or commas, match exactly. Anything else is a regular expression. */
const PLAIN = /^[\w|-]+$/;
const SERVER_ALONE = /^mcp__(?!.*__)[\w-]+$/;

function patternOf(matcher: string): RegExp {
  const parts = partsOf(matcher);
  if (parts.includes("*")) return /^/;
  const source = parts.join("|");
  return new RegExp(PLAIN.test(source) ? `^(${source})$` : source);
}

function partsOf(matcher: string): string[] {
  // In brackets or after a backslash, a comma or a bar is part of a regular expression.
  if (/[([{\\]/.test(matcher)) return [matcher];
  return matcher.split(/[|,]/).flatMap((part) => part.trim() || []);
}
