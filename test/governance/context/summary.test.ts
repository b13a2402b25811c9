import assert from "node:assert/strict";
import { test } from "node:test";
import { setUp } from "../../support/harness.ts";

test("the tokens of a summary count, even if it is too long to use", async () => {
  let spent = 0;
  async function stream({ turn }) {
    const [text, input] = turn === undefined ? ["word ".repeat(400), 1000] : ["ok", 1];
    spent += input;
    return { blocks: [{ type: "text", text }], usage: { input, output: 0 } };
  }
  const { harness, all } = setUp({ model: { name: "m", contextWindow: 4000, stream } });
  for (const prompt of ["hi", "b".repeat(13_000)]) await harness.run(prompt);
  assert.equal(all("summary_discarded").length, 1);
  assert.equal(harness.session().usage.input, spent);
});
