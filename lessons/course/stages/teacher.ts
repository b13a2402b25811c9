/** Checks several files from stage 1, and makes a table with a row for each. It saves no progress. */
import { table } from "../../../src/cli/terminal/style.ts";
import { messageOf } from "../../../src/kernel/outcome.ts";
import { firstFailure } from "./checker.ts";
import { checksFor, programAt } from "./program.ts";
import { STAGES } from "./stages.ts";

/** Returns whether every file passes every stage. */
export async function checkFiles(files: readonly string[]): Promise<boolean> {
  const rows = [["File", "Passed", "First failure"]];
  let allPass = true;
  for (const file of files) {
    console.error(`Checking ${file}`);
    const { passed, why } = await standingOf(file).catch((error) => ({
      passed: 0,
      why: messageOf(error),
    }));
    rows.push([file, `${passed} of ${STAGES.length}`, why]);
    allPass &&= passed === STAGES.length;
  }
  console.log(table(rows));
  return allPass;
}

async function standingOf(file: string): Promise<{ passed: number; why: string }> {
  const program = programAt(file);
  for (const passed of STAGES.keys()) {
    const failure = await firstFailure(program, checksFor(file, passed));
    if (failure) return { passed, why: `rule ${failure.rule}: ${failure.name}` };
  }
  return { passed: STAGES.length, why: "" };
}
