/** `hunt ORACLE FIRST [SEEDS]`: plays seeds until that oracle, or with `any` one of them, finds a breach. */
import { breachIn } from "../simulation/runner.ts";
import { scenarioOf } from "../simulation/scenario.ts";
import { play } from "../simulation/world.ts";

/** A mutant that outlasts this many seeds has survived. */
const SEEDS = Number(process.argv[4] ?? 20_000);

const oracle = process.argv[2];
const first = Number(process.argv[3]);
for (let seed = first; seed < first + SEEDS; seed++) {
  const scenario = scenarioOf(seed);
  const breach = breachIn(await play(scenario), scenario, oracle === "any" ? undefined : [oracle]);
  if (!breach) continue;
  console.log(`seed ${seed}: ${breach.problem}`);
  break;
}
