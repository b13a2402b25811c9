/** `npm run stages`: checks, starts or shows the program of part one. */
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { messageOf } from "../../../src/kernel/outcome.ts";
import { checkStages } from "./checker.ts";
import { FOLDER, solutionAt } from "./cut.ts";
import { STAGES } from "./stages.ts";
import { tryProgram } from "./try.ts";

const USAGE = `Build a harness from an empty file. Begin at lessons/from-scratch/README.md.

  npm run stages -- FILE                check each stage, until one fails
  npm run stages -- FILE N              check only stage N
  npm run stages -- --try FILE [FLAGS]  start FILE with the shop and the scripted model;
                                        --raw prints the JSON to and from the model
  npm run -s stages -- --solution N     print the solution up to stage N
  npm run stages -- --pages             rewrite the generated blocks of the stages' pages`;

try {
  process.exitCode = await main(process.argv.slice(2));
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 2;
}

async function main([first = "--help", second, ...rest]: string[]): Promise<number> {
  if (first === "--try") return tryProgram(programAt(second), rest);
  if (rest.length > 0) throw new Error(`"${rest.join(" ")}" is too much.\n\n${USAGE}`);
  if (!first.startsWith("-")) return check(programAt(first), second);
  if (first === "--solution") process.stdout.write(solutionAt(stageNumber(second)));
  else if (first === "--pages") await refreshPages();
  else if (first === "--help") console.log(USAGE);
  else throw new Error(`There is no flag ${first}.\n\n${USAGE}`);
  return 0;
}

async function check(program: string[], only: string | undefined): Promise<number> {
  const stages = only ? STAGES.slice(stageNumber(only) - 1, stageNumber(only)) : STAGES;
  const passed = await checkStages(program, console.log, stages);
  if (passed === STAGES.length) console.log("\nEvery stage passes. You have built a harness.");
  return passed === stages.length ? 0 : 1;
}

async function refreshPages(): Promise<void> {
  const { refreshedStage } = await import("./pages.ts");
  for (const { page } of STAGES) {
    const path = join(FOLDER, page);
    const text = await refreshedStage(path);
    if (text === readFileSync(path, "utf8")) continue;
    writeFileSync(path, text);
    console.log(`Refreshed ${page}`);
  }
}

function programAt(file: string | undefined): string[] {
  if (!file) throw new Error(`Say which file to start.\n\n${USAGE}`);
  // npm moves to the top of the checkout, and keeps the user's folder in INIT_CWD.
  const path = resolve(process.env.INIT_CWD ?? ".", file);
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) {
    throw new Error(`There is no file ${file}. Create it first. It may be empty.`);
  }
  return /\.[cm]?js$/.test(path) ? [path] : ["--import", import.meta.resolve("tsx"), path];
}

function stageNumber(word = ""): number {
  if (/^\d+$/.test(word) && STAGES[Number(word) - 1]) return Number(word);
  throw new Error(`"${word}" is not a stage. Give a number from 1 to ${STAGES.length}.`);
}
