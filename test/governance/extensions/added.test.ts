import assert from "node:assert/strict";
import { test } from "node:test";
import { boom, setUp, tool } from "../../support/harness.ts";

test("a step that calls next twice at once gets the second pass judged after the first", async () => {
  const policy = () => (pay.ran.length > 0 ? { verdict: "deny", reason: "paid" } : undefined);
  const pay = tool("pay", { risk: "L2", idempotent: true, policy });
  const twice = async (call, next) => (await Promise.all([next(call), next(call)]))[1];
  const { status } = await setUp({ tools: [pay], steps: [twice] }).harness.call("pay");
  assert.deepEqual([status, pay.ran.length], ["ok", 1]);
});

const inTurn = (call, next) => next(call).then(() => next(call));

test("a second pass does not reach the fallback of a tool that has had its effect", async () => {
  const pay = tool("pay", { rateLimit: { calls: 1, perMs: 3_600_000 }, fallback: "wire" });
  const wire = tool("wire");
  await setUp({ tools: [pay, wire], steps: [inTurn] }).harness.call("pay");
  assert.deepEqual([pay.ran.length, wire.ran.length], [1, 0]);
});

test("a second pass starts nothing after a fallback that is not idempotent", async () => {
  const pay = tool("pay", { idempotent: true, retries: 0, fallback: "wire", run: boom });
  const wire = tool("wire");
  await setUp({ tools: [pay, wire], steps: [inTurn] }).harness.call("pay");
  assert.deepEqual([pay.ran.length, wire.ran.length], [1, 1]);
});

test("a step that gives up on a running tool does not put the call back to wait", async () => {
  let start = () => {};
  const running = new Promise((resolve) => {
    start = resolve;
  });
  const pay = tool("pay", { risk: "L3", run: () => new Promise(() => start()) });
  const tooSlow = { status: "refused", code: "unavailable", output: "Too slow." };
  const impatient = (call, next) => Promise.race([next(call), running.then(() => tooSlow)]);
  const session = setUp({ tools: [pay], steps: [impatient] }).harness.session();
  const { callId } = await session.call("pay");
  assert.equal((await session.approve(callId, { keepWaiting: true })).code, "outcome_unknown");
  await session.approve(callId, { keepWaiting: true });
  assert.equal(pay.ran.length, 1);
});
