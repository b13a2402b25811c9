/** What the text of a call's command shows: the programs that it starts, and the paths they get. */
import type { Hearing } from "../../kernel/part.ts";
import {
  isChanged,
  isInside,
  matchSegment,
  oncePerHearing,
  pathRulesOf,
  placesOf,
  type Target,
  targetsOf,
} from "../paths/index.ts";
import { accessOf } from "../rules/index.ts";
import { type CommandLine, readCommandLine } from "./command-line.ts";
import { type CommandPaths, pathsOf } from "./command-paths.ts";
import { type CommandPattern, isCovered } from "./command-patterns.ts";

declare module "../../kernel/part.ts" {
  interface Hooks {
    /** Whether a call's command runs in a sandbox. Returns `undefined` if its tool has none. */
    confines?(call: Hearing): boolean | undefined;
  }
}
declare module "../rules/index.ts" {
  interface Access {
    readonly command?: string;
  }
}

export interface Reading extends CommandPaths {
  readonly line: CommandLine;
  readonly isConfined: boolean | undefined;
}

/** Returns `undefined` for a call that runs no command. */
export function commandOf(call: Hearing): Reading | undefined {
  return call.tool.access && readOnce(call);
}

const readOnce = oncePerHearing((call): Reading | undefined => {
  const { command } = accessOf(call.kernel, call);
  if (command === undefined) return undefined;
  const places = placesOf(call);
  const isConfined = call.kernel.all("confines").at(-1)?.(call);
  const line = readCommandLine(command, places.ignoreCase);
  const { targets, ...facts } = pathsOf(line, places);
  // A confined command has a /tmp of its own, so what it does there touches nothing of ours.
  const isScratch = (target: Target): boolean =>
    isConfined === true &&
    isInside(places, places.resolve(target.path, target.from), "/tmp") &&
    !pathRulesOf(call).isInRoots(target);
  const touched = targets
    .filter((target) => !isScratch(target))
    .map((target) => ({ ...target, isConfined }));
  return { ...facts, targets: touched, line: withHiddenOptions(line, targets), isConfined };
});

/** Whether `patterns` cover every command of the line, and it changes nothing outside the roots. */
export function isPreApproved(call: Hearing, patterns: readonly CommandPattern[]): boolean {
  const { line, unknown, hasTooManyPaths } = commandOf(call) ?? {};
  if (!line || line.unreadable || unknown || hasTooManyPaths || line.top.length === 0) return false;
  const rules = pathRulesOf(call);
  if (targetsOf(call).some((target) => isChanged(target) && !rules.isInRoots(target))) return false;
  return patterns.length > 0 && line.top.every((command) => isCovered(command, patterns));
}

/** `rg x *` beside a file named `--pre=sh` gets an option that no rule has seen. */
function withHiddenOptions(line: CommandLine, found: readonly Target[]): CommandLine {
  const words = line.all.flatMap((command) => command.words);
  const globs = words.filter(({ kind }) => kind === "glob");
  const hidden = found.find(
    ({ path }) =>
      path.startsWith("-") &&
      globs.some(({ text }) => text !== path && matchSegment(text, path)) &&
      !words.some(({ text }) => text === path),
  );
  if (!hidden) return line;
  return { ...line, unreadable: line.unreadable ?? `the file ${hidden.path} would be an option` };
}
