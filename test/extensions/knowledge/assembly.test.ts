import assert from "node:assert/strict";
import { test } from "node:test";
import { assemble, rank, suppliedIn } from "../../../src/extensions/knowledge/assembly.ts";

/** `"MUST 3"` is a match with that grade and score, and that is its id too. */
const matches = (...each) =>
  each.map((id) => ({
    item: { id, file: "f", line: 1, title: "", text: "x".repeat(100), grade: id.split(" ")[0] },
    score: Number(id.split(" ")[1]),
  }));
const ranked = (...each) => rank(matches(...each)).map(({ id }) => id);

test("advice is ranked by its score", () => {
  assert.deepEqual(ranked("MAY 2", "SHOULD 9", "MAY 5"), ["SHOULD 9", "MAY 5", "MAY 2"]);
});

test("a prohibition that matters comes before any advice", () => {
  assert.deepEqual(ranked("SHOULD 10", "MUST 2", "MUST 3"), ["MUST 3", "MUST 2", "SHOULD 10"]);
});

test("a match far weaker than the best is dropped, but a MUST rule weighs double", () => {
  assert.deepEqual(ranked("SHOULD 100", "MAY 10", "MUST 10", "MUST 7"), ["MUST 10", "SHOULD 100"]);
  assert.deepEqual(ranked(), []);
});

test("the budget cuts advice first, and a MUST rule only by name", () => {
  const found = { matches: matches("SHOULD 9", "MUST 3", "MUST 2"), conflicts: new Map() };
  assert.deepEqual(
    suppliedIn(assemble(found, 5, 300)).map(({ id }) => id),
    ["MUST 3", "MUST 2"],
  );
  assert.match(assemble(found, 5, 200), /1 more MUST rules match and are left out: MUST 2\./);
  assert.match(assemble(found, 1, 999), /left out: MUST 2\./);
});

test("the best score is the best after the doubling", () => {
  assert.deepEqual(ranked("MUST 100", "MAY 20"), ["MUST 100"]);
});

test("a match with exactly the weakest share of the best score stays", () => {
  assert.deepEqual(ranked("SHOULD 100", "MAY 15", "MAY 14"), ["SHOULD 100", "MAY 15"]);
});
