/** `npm run stages`: checks, starts or shows the program of part one. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../../src/kernel/outcome.ts";
import { solutionAt } from "./cut.ts";
import { checkFile, checkStage, hint, watch } from "./learner.ts";
import { programAt } from "./program.ts";
import { FOLDER, textOf } from "./rules.ts";
import { STAGES } from "./stages.ts";
import { checkFiles } from "./teacher.ts";
import { tryProgram } from "./try.ts";

const USAGE = `Build a harness from an empty file. Begin at lessons/from-scratch/README.md.

  npm run stages -- FILE                check, from the first stage that has not passed;
                                        --all begins at stage 1
  npm run stages -- FILE N              check only stage N
  npm run stages -- --watch FILE [N]    check again each time you save
  npm run stages -- --hint FILE [N]     show one more hint
  npm run stages -- FILE FILE...        check several files, and print a table
  npm run stages -- --try FILE [FLAGS]  start FILE with the shop and the scripted model;
                                        --raw prints the JSON to and from the model
  npm run -s stages -- --solution N     print the solution up to stage N
  npm run stages -- --pages             rewrite the generated blocks of the stages' pages`;

const FLAGS = ["--all", "--watch", "--hint", "--solution", "--pages", "--help"];

try {
  process.exitCode = await main(process.argv.slice(2));
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 2;
}

async function main(args: string[]): Promise<number> {
  if (args[0] === "--try") return tryProgram(programAt(named(args[1])), args.slice(2));
  const flags = args.filter((word) => word.startsWith("-"));
  const words = args.filter((word) => !word.startsWith("-"));
  const unknown = flags.find((flag) => !FLAGS.includes(flag));
  if (unknown) throw new Error(`There is no flag ${unknown}.\n\n${USAGE}`);

  if (args.length === 0 || flags.includes("--help")) console.log(USAGE);
  else if (flags.includes("--solution")) process.stdout.write(solutionAt(stageNumber(words[0])));
  else if (flags.includes("--pages")) await refreshPages();
  else return (await check(words, flags)) ? 0 : 1;
  return 0;
}

async function check(words: string[], flags: string[]): Promise<boolean> {
  const index = /^\d+$/.test(words.at(-1) ?? "") ? stageNumber(words.at(-1)) - 1 : undefined;
  const files = index === undefined ? words : words.slice(0, -1);
  if (files.length > 1) {
    if (index === undefined && flags.every((flag) => flag === "--all")) return checkFiles(files);
    throw new Error("A stage's number, --watch and --hint each take one file.");
  }
  const file = named(files[0]);
  // A wrong name is reported now, before any watching begins.
  programAt(file);
  const once = (): Promise<boolean> =>
    index === undefined
      ? checkFile(file, flags.includes("--all") ? 0 : undefined)
      : checkStage(file, index);
  if (flags.includes("--hint")) console.log(hint(file, index));
  else if (flags.includes("--watch")) watch(file, once);
  else return once();
  return true;
}

async function refreshPages(): Promise<void> {
  const { refreshedStage } = await import("./pages.ts");
  for (const { page } of STAGES) {
    const text = await refreshedStage(page);
    if (text === textOf(page)) continue;
    writeFileSync(join(FOLDER, page), text);
    console.log(`Refreshed ${page}`);
  }
}

function named(file: string | undefined): string {
  if (file) return file;
  throw new Error(`Say which file.\n\n${USAGE}`);
}

function stageNumber(word = ""): number {
  if (/^\d+$/.test(word) && STAGES[Number(word) - 1]) return Number(word);
  throw new Error(`"${word}" is not a stage. Give a number from 1 to ${STAGES.length}.`);
}
