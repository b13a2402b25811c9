/**
 * Plays seeds and asks the oracles. A failure among fourteen operations and thirty settings is hard
 * to read, so it is shrunk: each part is taken out in turn, and stays out if the failure remains.
 */
import { inspect } from "node:util";
import { Facts } from "./facts.ts";
import { ORACLES } from "./oracles/index.ts";
import { scenarioOf } from "./scenario.ts";
import { play } from "./world.ts";

/** Returns the report of the first seed that fails, if one does. `onFacts` sees each seed's facts. */
export async function simulate(seeds, first = 1, onFacts = () => {}) {
  for (let seed = first; seed < first + seeds; seed++) {
    const scenario = scenarioOf(seed);
    const facts = await play(scenario);
    onFacts(facts);
    const breach = breachIn(facts, scenario);
    if (breach) return report(seed, await shrink(scenario, breach));
  }
  return undefined;
}

export function breachIn(list, scenario, names = Object.keys(ORACLES)) {
  const facts = new Facts(list);
  for (const oracle of names) {
    const [problem] = ORACLES[oracle](facts, scenario);
    if (problem) return { oracle, problem };
  }
  return undefined;
}

export async function shrink(given, breach) {
  // This drops the fields that are undefined.
  const scenario = JSON.parse(JSON.stringify(given));
  // The reference models hold only while one action ends before the next begins.
  const needed = scenario.isOrderly ? [...NEEDED, "wait", "timeoutMs"] : NEEDED;
  for (const smaller of withOnePartLess(scenario, needed)) {
    const same = breachIn(await play(smaller), smaller, [breach.oracle]);
    if (same) return shrink(smaller, same);
  }
  return { scenario, ...breach };
}

/** Without these a scenario cannot be played. */
const NEEDED = ["schedule", "op", "calls", "perMs", "tool"];

function* withOnePartLess(value, needed) {
  if (typeof value !== "object") return;
  const entries = Object.entries(value).reverse();
  const isList = Array.isArray(value);
  for (const [key] of entries.filter(([key]) => !needed.includes(key))) {
    const { [key]: _, ...others } = value;
    yield isList ? Object.values(others) : others;
  }
  for (const [key, part] of entries) {
    for (const smaller of withOnePartLess(part, needed)) {
      yield isList ? value.with(key, smaller) : { ...value, [key]: smaller };
    }
  }
}

export function report(seed, { scenario, oracle, problem }) {
  return [
    `Seed ${seed} breaks "${oracle}": ${problem}`,
    inspect(scenario, { depth: null, breakLength: 100, compact: 6 }),
    `To see it again: npm run check -- simulate 1 ${seed}`,
  ].join("\n");
}
