import assert from "node:assert/strict";
import { test } from "node:test";
import { didYouMean, editDistance, suggest } from "../../src/kernel/suggest.ts";

test("adding, dropping or changing a letter is one edit", () => {
  const pairs = [
    ["echo", "echo"],
    ["echo", "eco"],
    ["eco", "echo"],
    ["echo", "ecko"],
    ["", "abc"],
    ["kitten", "sitting"],
  ];
  assert.deepEqual(
    pairs.map(([a, b]) => editDistance(a, b)),
    [0, 1, 1, 1, 3, 3],
  );
});

test("swapping two neighbours is one edit", () => {
  assert.deepEqual([editDistance("ehco", "echo"), editDistance("badc", "abcd")], [1, 2]);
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
