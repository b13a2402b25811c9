/**
 * A step is a function with no name. So the kernel's steps are named by their lines in pipeline.ts,
 * and a step in a stage is named after the part that put it there.
 */
import { readFileSync } from "node:fs";
import { PARTS } from "../../src/harness.ts";
import { createKernel } from "../../src/kernel/kernel.ts";
import type { Hooks, Part } from "../../src/kernel/part.ts";

const PIPELINE = new URL("../../src/kernel/call/pipeline.ts", import.meta.url);

/** By part and stage. These parts have several steps or links, and each needs its own switch. */
const OWN_NAMES: Readonly<Record<string, string>> = {
  "limits attempt": "queue",
  "limits limit": "rate",
  "secrets input": "markers",
  "flow result": "noteFlow",
  "standard-schema input": "parseInput",
  "standard-schema result": "parseResult",
};

/** One name for each step of a harness with the standard parts, in order. */
export function stepNames(): string[] {
  const list = /compose<.*>\(\s+\[([\s\S]*?)\n {4}\],/.exec(readFileSync(PIPELINE, "utf8"))?.[1];
  if (!list) throw new Error("pipeline.ts has no list of steps. Update step-names.ts.");
  const started = startParts();
  const inStage = (stage: string): string[] =>
    started.flatMap(([part, hooks]) =>
      [hooks[stage as keyof Hooks] ?? []].flat().map(() => OWN_NAMES[`${part} ${stage}`] ?? part),
    );

  return (list.match(/(?<=^ {6})[\w.].*/gm) ?? []).flatMap((line) => {
    const stage = /^\.\.\.all\("(\w+)"\)/.exec(line)?.[1];
    if (stage) return inStage(stage);
    const half = /^\.\.\.limits\.map\(\(\{ (\w+) \}\)/.exec(line)?.[1];
    if (half) return ["breaker", ...inStage("limit")].map((limit) => `${limit}.${half}`);
    return line.replace(/[(,].*/, "");
  });
}

/** Returns each part's name, and the hooks that it gives a kernel. */
function startParts(): [string, Hooks][] {
  const started: [string, Hooks][] = [];
  const watched = (part: Part): Part => ({
    ...part,
    start(kernel) {
      const hooks = part.start(kernel);
      started.push([part.name, hooks]);
      return hooks;
    },
  });
  createKernel({}, PARTS.map(watched));
  return started;
}
