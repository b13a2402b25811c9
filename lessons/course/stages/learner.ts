/**
 * Checks one learner's file. Saved progress decides only where the check begins: a stage is
 * reported as passing only after it, and every stage before it, has passed in this run.
 */
import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { messageOf } from "../../../src/kernel/outcome.ts";
import { WORK } from "../../kit/folders.ts";
import { oneMoreHint, onSave, progressAt, recordAt } from "../progress.ts";
import { type Failure, firstFailure, report } from "./checker.ts";
import { checksFor, pathOf, programAt } from "./program.ts";
import { STAGES } from "./stages.ts";

/** Returns whether every stage passes. `from` is the index of the stage to try first. */
export async function checkFile(file: string, from = firstOpen(file) ?? 0): Promise<boolean> {
  const program = programAt(file);
  const before = readFileSync(pathOf(file), "utf8");
  const failureAt = (index: number): Promise<Failure | undefined> =>
    firstFailure(program, checksFor(file, index));
  function stopAt(index: number, failure: Failure): false {
    if (progressAt(keyOf(file, index)).passed) recordAt(keyOf(file, index), { passed: false });
    console.log(`${report(index, failure)}\nStuck? npm run stages -- --hint ${file}`);
    return false;
  }

  const current = await failureAt(from);
  if (current) {
    if (from > 0)
      console.log(`Starting at stage ${from + 1}. To check the earlier stages again, add --all.\n`);
    return stopAt(from, current);
  }
  for (const index of STAGES.keys()) {
    const failure = index === from ? undefined : await failureAt(index);
    if (readFileSync(pathOf(file), "utf8") !== before) {
      console.log(`${file} changed during the check, so it must be checked again.`);
      return false;
    }
    if (failure) return stopAt(index, failure);
    recordAt(keyOf(file, index), { passed: true });
    console.log(report(index, undefined));
  }
  console.log("\nEvery stage passes. You have built a harness.");
  console.log("Next, read lessons/from-scratch/9-the-kernel.md");
  return true;
}

/** It saves no progress, because it says nothing about the earlier stages. */
export async function checkStage(file: string, index: number): Promise<boolean> {
  const failure = await firstFailure(programAt(file), checksFor(file, index));
  console.log(`Checking only stage ${index + 1}.\n${report(index, failure)}`);
  return !failure;
}

/** One check runs at a time. Saves during a check lead to one more. */
export function watch(file: string, check: () => Promise<unknown>): void {
  let queue = Promise.resolve();
  let isQueued = false;
  function enqueue(): void {
    if (isQueued) return;
    isQueued = true;
    queue = queue.then(async () => {
      isQueued = false;
      await check().catch((error) => console.error(messageOf(error)));
      console.log(`\nWatching ${file}. Ctrl-C stops.\n`);
    });
  }
  onSave(pathOf(file), enqueue);
  enqueue();
}

export function hint(file: string, index = firstOpen(file)): string {
  if (index === undefined) return `No stage is left. Name one: npm run stages -- --hint ${file} 1`;
  const hints = oneMoreHint(keyOf(file, index), STAGES[index]?.hints ?? []);
  return `Stage ${index + 1}. ${STAGES[index]?.title}\n${hints}`;
}

/** The index of the first stage that this file has not passed. */
function firstOpen(file: string): number | undefined {
  return [...STAGES.keys()].find((index) => !progressAt(keyOf(file, index)).passed);
}

function keyOf(file: string, index: number): string {
  return `stage ${index + 1} of ${relative(WORK, pathOf(file)).replaceAll("\\", "/")}`;
}
