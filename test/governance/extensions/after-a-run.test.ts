import assert from "node:assert/strict";
import { test } from "node:test";
import { setUp, tool } from "../../support/harness.ts";

test("a second pass that is refused does not hide the result of the first", async () => {
  const pay = tool("pay", { rateLimit: { calls: 1, perMs: 3_600_000 }, run: () => "paid" });
  const twice = (call, next) => next(call).then(() => next(call));
  const { status, output } = await setUp({ tools: [pay], steps: [twice] }).harness.call("pay", {});
  assert.deepEqual([status, output, pay.ran.length], ["ok", "paid", 1]);
});

test("a step that refuses a call after its tool has run makes it an error", async () => {
  const endings = { denied: "bad_output", unavailable: "outcome_unknown" };
  for (const [given, ending] of Object.entries(endings)) {
    const late = (call, next) =>
      next(call).then(() => ({ status: "refused", code: given, output: "No." }));
    const { harness } = setUp({ tools: [tool("pay")], steps: [late] });
    const { status, code } = await harness.call("pay", {});
    assert.deepEqual([status, code], ["error", ending]);
  }
});
