import assert from "node:assert/strict";
import { test } from "node:test";
import { difference } from "../../../src/cli/evals/statistics.ts";

/** Tasks that both pass, only we pass, only the baseline passes, and neither. */
function compare(...counts) {
  const pairs = counts.flatMap((count, kind) => Array(count).fill([kind < 2, kind % 2 === 0]));
  return difference(...[0, 1].map((side) => pairs.map((pair) => ({ passed: pair[side] }))));
}
const rounded = ({ interval }) => interval.map((end) => end.toFixed(3));

test("the gain is the difference in pass rates", () => {
  const { tasks, passed, baselinePassed, gain, worse } = compare(4, 3, 1, 2);
  assert.deepEqual(
    { tasks, passed, baselinePassed, gain, worse },
    { tasks: 10, passed: 7, baselinePassed: 5, gain: 0.2, worse: false },
  );
});

test("losing more tasks than were won is worse, and a draw is not", () => {
  assert.deepEqual([compare(5, 1, 2, 0).worse, compare(5, 2, 2, 0).worse], [true, false]);
});

// Worked out in the other form of the formula: p = 3.5/12 and q = 1.5/12,
// then p - q ± 1.96 × √((p + q - (p - q)²) / 12) = 0.16667 ± 0.35284.
test("the interval is the adjusted one for paired proportions", () => {
  assert.deepEqual(rounded(compare(4, 3, 1, 2)), ["-0.186", "0.520"]);
});

test("with few tasks it is wide, never empty, and never past 1", () => {
  assert.deepEqual(rounded(compare(2, 0, 0, 0)), ["-0.490", "0.490"]);
  assert.equal(compare(0, 3, 0, 0).interval[1], 1);
  assert.equal(compare(0, 0, 3, 0).interval[0], -1);
});
