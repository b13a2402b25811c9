import assert from "node:assert/strict";
import { test } from "node:test";
import { PARTS } from "../../src/harness.ts";
import { assemble } from "../../src/session/assemble.ts";
import { memoryJournal, tool } from "../support/harness.ts";
import { quota } from "./quota.ts";

test("the manual's example of a part works, also across a restart", async () => {
  const journal = memoryJournal();
  const codes = [];
  for (let start = 0; start < 3; start++) {
    const harness = assemble([...PARTS, quota], { journal, tools: [tool("a", { quota: 2 })] });
    codes.push((await harness.call("a")).code);
  }
  assert.deepEqual(codes, [undefined, undefined, "denied"]);
});
