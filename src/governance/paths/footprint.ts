/**
 * What a call would touch. A tool only declares its paths and its command, so a user's tool is held
 * to the same rules as ours, with no checking code of its own.
 */

import { type Access, riskOf } from "../../kernel/tool.ts";
import { accessOf, type Call } from "../../kernel/call/call.ts";
import type { Permissions } from "../rules/rules.ts";
import { type CommandLine, readCommandLine } from "../commands/command-line.ts";
import { type CommandPaths, pathsOf } from "../commands/command-paths.ts";
import { matchSegment } from "./glob.ts";
import { mentionedPaths } from "./mentions.ts";
import { PathRules, type Target } from "./paths.ts";
import { isInside, type Places } from "./places.ts";

export interface Footprint extends CommandPaths, Pick<Access, "sandbox"> {
  readonly rules: PathRules;
  readonly line?: CommandLine;
}

/** Returns `undefined` for a call that touches no path and runs no command. */
export type FootprintOf = (call: Call) => Footprint | undefined;

/** Several links ask about one call, so the answer is kept and the disk is asked once. */
export function footprints(sets: readonly Permissions[], places?: Places): FootprintOf {
  const known = new WeakMap<Call, Footprint | undefined>();
  return (call) => {
    if (!call.tool.access) return undefined;
    if (!known.has(call)) known.set(call, measure(call, sets, places));
    return known.get(call);
  };
}

/** Throws, and so denies the call, if `access` is malformed or there are no `places`. */
function measure(call: Call, sets: readonly Permissions[], places?: Places): Footprint | undefined {
  const access = accessOf(call);
  if (access instanceof Promise) throw new Error("access() must not be async");
  const {
    reads = [],
    writes = [],
    mentions = [],
    command,
    sandbox,
    sends: _,
    ...others
  } = access ?? {};
  const [stray] = Object.keys(others);
  if (stray) throw new Error(`access() gives reads, writes, command and sends, but not "${stray}"`);
  if (reads.length + writes.length + mentions.length === 0 && command === undefined)
    return undefined;
  if (!places) throw new Error('this harness was given no "places" to look paths up in');

  const rules = new PathRules(places, sets);
  const line = command === undefined ? undefined : readCommandLine(command, places.ignoreCase);
  const { targets: named = [], ...facts } = line ? pathsOf(line, places) : {};
  // A confined command has a /tmp of its own, so what it does there touches nothing of ours.
  const isScratch = (target: Target): boolean =>
    sandbox?.confined === true &&
    isInside(places, places.resolve(target.path, target.from), "/tmp") &&
    !rules.isInRoots(target);
  const targets = [
    ...reads.map((path): Target => ({ path, use: "read" })),
    ...writes.map((path): Target => ({ path, use: "write" })),
    ...mentionedPaths(mentions, riskOf(call.tool) !== "L1", places),
    ...named.filter((target) => !isScratch(target)),
  ];
  return { ...facts, rules, line: line && withHiddenOptions(line, named), sandbox, targets };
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
