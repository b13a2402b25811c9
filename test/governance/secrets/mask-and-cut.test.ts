import assert from "node:assert/strict";
import { test } from "node:test";
import { setUp, tool } from "../../support/harness.ts";

test("the cut leaves no piece of a secret that lay across it", async () => {
  const secret = "Q".repeat(200);
  const run = (_, { maxOutput }) =>
    "a".repeat(maxOutput / 2 - 100) + secret + "z".repeat(maxOutput);
  const { harness } = setUp({ tools: [tool("dump", { run })], secrets: [secret] });
  const { output } = await harness.call("dump");
  assert.match(output, /characters cut/);
  assert.ok(!output.includes("Q"));
});
