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
    assert.equal((await shop().refund(4812, amount)).code, "invalid_arguments");
});

test("someone else's order is denied, and so is one that does not exist", async () => {
  for (const order of [4821, 1]) assert.equal((await shop().refund(order, 5)).code, "denied");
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
