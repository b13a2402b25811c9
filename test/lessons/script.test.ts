import assert from "node:assert/strict";
import { test } from "node:test";
import { practiceModel } from "../../lessons/kit/script.ts";
import { orderTool, sampleOrders } from "../../src/cli/commands/demo-shop.ts";
import { createHarness } from "../../src/core.ts";

test("the practice model answers about the order that it was asked about, if it is shown it", async () => {
  for (const [customer, order, answer] of [
    [31, 4812, "Headphones."],
    [77, 4821, "Laptop."],
    [31, 4821, "I could not look that order up."],
  ]) {
    const harness = createHarness({ tools: [orderTool(sampleOrders())], model: practiceModel });
    const session = harness.session("s", { principal: { customer } });
    assert.equal((await session.run(`What is in order ${order}?`)).text, answer);
  }
});
