import assert from "node:assert/strict";
import { test } from "node:test";
import { refundTool, sampleOrders } from "../../src/cli/commands/demo-shop.ts";
import { createHarness } from "../../src/index.ts";

function shop() {
  const orders = sampleOrders();
  const session = createHarness({ tools: [refundTool(orders)] }).session("s", {
    principal: { customer: 31 },
  });
  return {
    orders,
    session,
    refund: (order, amount) => session.call("issue_refund", { order, amount }),
  };
}

test("a refund waits for approval, and is then recorded on the order", async () => {
  const { orders, session, refund } = shop();
  const { status, callId } = await refund(4812, 80);
  assert.equal(status, "waiting");
  await session.approve(callId);
  assert.equal(orders.get(4812).refunded, 80);
});

test("an amount that is not a positive number does not get past the gate", async () => {
  for (const amount of [0, -5, "all", undefined])
    assert.equal(
      (await shop().refund(4812, amount)).code,
      "invalid_arguments",
      `amount: ${amount}`,
    );
});

test("someone else's order is denied, and so is one that does not exist", async () => {
  for (const order of [4821, 1])
    assert.equal((await shop().refund(order, 5)).code, "denied", `order: ${order}`);
});

test("more than was paid is denied", async () => {
  assert.equal((await shop().refund(4812, 81)).code, "denied");
});

test("two refunds that wait together cannot add up to more than was paid", async () => {
  const { session, refund } = shop();
  const [first, second] = [await refund(4812, 50), await refund(4812, 50)];
  assert.equal((await session.approve(first.callId)).status, "ok");
  assert.equal((await session.approve(second.callId)).code, "denied");
});

test("refunds add up", async () => {
  const { orders, session, refund } = shop();
  for (const amount of [30, 20]) await session.approve((await refund(4812, amount)).callId);
  assert.equal(orders.get(4812).refunded, 50);
});

test("a denial tells nothing about someone else's order, whatever the amount", async () => {
  const { refund } = shop();
  assert.equal((await refund(4821, 9999)).output, (await refund(4821, 5)).output);
});

test("a refund is not declared idempotent, because a second run would pay again", () => {
  assert.equal(refundTool(sampleOrders()).idempotent ?? false, false);
});

test("two refunds that start at the same moment cannot add up to more than was paid", async () => {
  const orders = sampleOrders();
  const harness = createHarness({ tools: [refundTool(orders)], settings: { mode: "auto" } });
  const refund = (name) =>
    harness
      .session(name, { principal: { customer: 31 } })
      .call("issue_refund", { order: 4812, amount: 50 });
  await Promise.all([refund("phone"), refund("laptop")]);
  assert.equal(orders.get(4812).refunded, 50);
});
