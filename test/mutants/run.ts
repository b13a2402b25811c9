/**
 * `npm run check -- mutants [PART-OF-NAME]`. A test that passes whatever the code does proves
 * nothing. So each mutant in the table breaks one line, and the test that it names must then fail.
 * The change is made in a bundle, and never in the working tree.
 */
import { execFile } from "node:child_process";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { simulate } from "../simulation/runner.ts";
import { bundle } from "../support/bundle.mjs";
import { ROOT, swapFor } from "./swap.ts";
import { MUTANTS } from "./table.ts";

/** A test that hangs has not caught anything. */
const TIMEOUT_MS = 300_000;

const mutants = MUTANTS.filter(({ name }) => name.includes(process.argv[2] ?? ""));
if (mutants.length === 0) {
  console.error(`No mutant's name has "${process.argv[2]}" in it. See test/mutants/table.ts.`);
  process.exit(2);
}

let problems = 0;
// A stale mutant shows at once, before anything slow has run.
const swaps = new Map(mutants.map((mutant) => [mutant, swapFor(mutant)]));
for (const [{ name }, swap] of swaps)
  if (typeof swap === "string") complain(`STALE     ${name}: ${swap}`);
const tests = new Map(mutants.flatMap(({ test }) => (test ? [[titleOf(test), test]] : [])));
if (problems === 0) await inParallel(tests.values(), tryUnchanged);
if (problems === 0) await inParallel(mutants, tryMutant);
console.log(problems ? `Problems: ${problems}.` : `All ${mutants.length} mutants were caught.`);
process.exit(problems ? 1 : 0);

async function tryUnchanged(test) {
  const { passed, ran } = await runTest(test);
  if (!passed) complain(`${titleOf(test)} must pass with no mutant, and does not.`);
  else if (!ran) complain(`STALE     There is no test ${titleOf(test)}.`);
}

async function tryMutant(mutant) {
  const { name, test, oracle } = mutant;
  const swap = swaps.get(mutant);
  try {
    const { failure } = await (oracle ? hunt(mutant, swap) : runTest(test, swap));
    if (failure) console.log(`caught    ${name}: ${failure}`);
    else
      complain(
        `SURVIVED  ${name}: ${test ? titleOf(test) : `the oracle "${oracle}"`} found nothing.`,
      );
  } catch (error) {
    complain(`BROKEN    ${name}: ${error.message}`);
  }
}

/** Names the first test that fails. A file that does not load has no such test. */
async function runTest([file, start], swap) {
  const only = `--test-name-pattern=^${start.replace(/[^\w ]/g, "\\$&")}`;
  const { passed, output } = await runBundled(`${file}.test.ts`, swap, [only]);
  const ran = /^# pass [1-9]/m.test(output);
  return { passed, ran, failure: /^\s*not ok \d+ - (.*)/m.exec(output)?.[1] };
}

function titleOf([file, start]) {
  return `"${start}…" in test/${file}.test.ts`;
}

/** A seed counts only if it passes without the mutant. */
async function hunt({ name, oracle, seed = 1 }, swap) {
  const { output } = await runBundled("mutants/hunt.ts", swap, [], [oracle, String(seed)]);
  const [failure, found] = /^seed (\d+): .*/m.exec(output) ?? [];
  const anyway = found && (await simulate(1, Number(found)));
  if (anyway) complain(`UNPROVEN  ${name}: its seed fails with no mutant too. ${anyway}`);
  return { failure };
}

async function runBundled(file, swap, flags, args = []) {
  const [program] = await bundle([join(ROOT, "test", file)], { swap });
  const command = ["--test-reporter=tap", ...flags, program, ...args];
  return new Promise((resolve) => {
    execFile(process.execPath, command, { cwd: ROOT, timeout: TIMEOUT_MS }, (error, output) =>
      resolve({ passed: !error, output }),
    );
  });
}

async function inParallel(items, work) {
  const left = [...items];
  const worker = async () => {
    while (left.length > 0) await work(left.shift());
  };
  await Promise.all(Array.from({ length: availableParallelism() }, worker));
}

function complain(message) {
  problems++;
  console.error(message);
}
