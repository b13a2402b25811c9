import assert from "node:assert/strict";
import { test } from "node:test";
import { didYouMean, editDistance, suggest } from "../../src/kernel/suggest.ts";

function assertDistances(...cases) {
  for (const [a, b, distance] of cases) {
    assert.equal(editDistance(a, b), distance, `editDistance("${a}", "${b}")`);
  }
}

test("adding, dropping or changing a letter is one edit", () => {
  assertDistances(["echo", "echo", 0], ["echo", "eco", 1], ["eco", "echo", 1]);
  assertDistances(["echo", "ecko", 1], ["", "abc", 3], ["kitten", "sitting", 3]);
});

test("swapping two neighbours is one edit", () => {
  assertDistances(["ehco", "echo", 1], ["badc", "abcd", 2]);
});

test("it is a swap only if both letters change places", () => {
  assertDistances(["ab", "bc", 2], ["ab", "ca", 2]);
});

test("case, separators and a model's wrappers make no difference", () => {
  const names = [
    "GetTime",
    "get-time",
    "functions.get_time",
    "get_time<|channel|>commentary",
    "functions.get_time:0",
  ];
  for (const name of names)
    assert.equal(suggest(name, ["set_timer", "get_time"])[0], "get_time", name);
});

test("a far name gets no guess", () => {
  assert.equal(didYouMean("abcxy", ["abcde"]), ' Did you mean "abcde"?');
  assert.equal(didYouMean("abxyz", ["abcde"]), "");
  assert.equal(didYouMean("x".repeat(1e6), ["echo"]), "");
});
