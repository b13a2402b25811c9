/** `npm run check -- power [SEEDS]`: the share of the planted faults that the simulation catches. */
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { bundle } from "../support/bundle.mjs";
import { PLANTED } from "./planted.ts";
import { ROOT, swapFor } from "./swap.ts";

const seeds = process.argv[2] ?? "3000";

/** Returns the first breach. A run that crashes has not caught anything. */
async function hunt(swap) {
  const [program] = await bundle([join(ROOT, "test/mutants/hunt.ts")], { swap });
  const { stdout } = spawnSync(process.execPath, [program, "any", "1", seeds], {
    encoding: "utf8",
  });
  return /^seed \d+: .*/m.exec(stdout)?.[0];
}

const anyway = await hunt();
if (anyway) throw new Error(`The simulation fails with no fault planted: ${anyway}`);
let [caught, tried] = [0, 0];
for (const fault of PLANTED) {
  const swap = swapFor(fault);
  if (typeof swap === "string") {
    console.log(`STALE     ${fault.name}: ${swap}`);
    continue;
  }
  const breach = await hunt(swap);
  tried++;
  if (breach) caught++;
  console.log(breach ? `caught    ${fault.name}: ${breach}` : `SURVIVED  ${fault.name}`);
}
console.log(`${caught} of ${tried} faults were caught within ${seeds} seeds.`);
