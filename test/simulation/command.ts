/** `npm run check -- simulate SEEDS [FIRST]`: plays that many seeds, or until one fails. */
import { simulate } from "./runner.ts";

const [seeds = 10_000, first = 1, ...more] = process.argv.slice(2).map(Number);
if (more.length > 0 || ![seeds, first].every((n) => Number.isSafeInteger(n) && n > 0)) {
  console.error("Usage: npm run check -- simulate SEEDS [FIRST]. Both are whole numbers above 0.");
  process.exit(2);
}

// Aborts and breakdowns make many errors, and nobody reads their stacks.
Error.stackTraceLimit = 0;

const counts = { began: 0, start: 0, answered: 0, aborted: 0, fault: 0, crash: 0 };
const failure = await simulate(seeds, first, (facts) => {
  for (const { kind } of facts) {
    if (kind === "quiet") break;
    if (kind in counts) counts[kind]++;
  }
});
if (failure) {
  console.error(failure);
  process.exit(1);
}
const { user, system } = process.cpuUsage();
const { began, start, answered, aborted, fault, crash } = counts;
console.log(
  `${seeds} seeds from ${first} passed, in ${Math.round((user + system) / 1e6)} s of CPU.`,
);
console.log(`${began} actions, ${start} tool starts, ${answered} answers, ${aborted} aborts,`);
console.log(`${fault} journal faults, ${crash} crashes.`);
