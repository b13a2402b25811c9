import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const built = (path) => import(`${ROOT}dist/${path}.js`);
export const peer = createRequire(`${ROOT}test/peers/`);

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Takes each measure in turn, round after round, so that a busy moment falls on all alike. */
export async function interleaved(rounds, measures, warmUps = 1) {
  const samples = Object.fromEntries(Object.keys(measures).map((name) => [name, []]));
  for (let round = -warmUps; round < rounds; round++) {
    for (const [name, measure] of Object.entries(measures)) {
      const value = await measure();
      if (round >= 0) samples[name].push(value);
    }
  }
  return Object.fromEntries(
    Object.entries(samples).map(([name, values]) => [name, median(values)]),
  );
}

export const figure = (value) => Number(value.toPrecision(3)).toLocaleString("en");

export const ms = (value) => `${figure(value)} ms`;
export const us = (value) => `${figure(value)} µs`;

/**
 * Prints one row of a Markdown table. `ours` and `theirs` are in one unit, `ratio` is the first
 * divided by the second, and a bar such as `["<=", 0.5]` is a bar on that ratio.
 */
export function row(measure, ours, comparedWith, theirs, ratio, [relation, bar] = []) {
  const holds = relation === "<=" ? ratio <= bar : ratio >= bar;
  const wanted = relation ? `${relation === "<=" ? "at most" : "at least"} ${bar}` : "";
  const result = relation ? (holds ? "met" : "**missed**") : "";
  const cells = [measure, ours, comparedWith, theirs, figure(ratio), wanted, result];
  console.log(`| ${cells.join(" | ")} |`);
}
