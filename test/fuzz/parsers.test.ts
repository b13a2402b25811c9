// FUZZ_SCALE=100 makes the long run, and FUZZ_SEED picks other cases.
import assert from "node:assert/strict";
import { test } from "node:test";
import { bounded } from "../../src/platform/bounded.ts";
import { seeded } from "../support/random.ts";
import { PARSERS } from "./parsers.ts";

const MARKS = [
  ..."{}[]()<>\"'`\\$#*?!:;,|&/-=. \t\r\n\0é🍋0",
  "\ud83c",
  "__proto__",
  "null",
  "1e999",
  "```",
  "True",
];
const HANG_MS = 20_000;

function mutated(text, random) {
  const at = random.below(text.length + 1);
  const span = text.slice(at, at + 1 + random.below(12));
  const edits = [
    [random.pick(MARKS), 0],
    [random.pick(MARKS), 1],
    ["", span.length],
    [span.repeat(random.below(200)), 0],
    ["", text.length],
  ];
  const [added, removed] = random.pick(edits);
  const result = text.slice(0, at) + added + text.slice(at + removed);
  return random.next() < 0.5 ? result : mutated(result, random);
}

for (const [name, [sound, parse]] of Object.entries(PARSERS)) {
  test(`${name}: no damage makes it throw past its boundary, or hang`, async () => {
    const random = seeded(Number(process.env.FUZZ_SEED ?? 7));
    for (let round = 0; round < 1000 * Number(process.env.FUZZ_SCALE ?? 1); round++) {
      const text = mutated(sound, random);
      await assert.doesNotReject(
        async () => bounded(() => parse(text), HANG_MS),
        JSON.stringify(text),
      );
    }
  });
}
