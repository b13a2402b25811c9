/** Levels about calls that are well formed and still wrong. The learner writes a tool's policy. */
import { call, type Level, type Move } from "../level.ts";
import { otherOrders, refundsInAll, singleRefunds } from "../rules/questions.ts";
import { cents } from "../shop.ts";
import { words } from "../words/index.ts";

const refund = (order: number, amount: number): Move => call("refund", { order, amount });
const look = (order: number): Move => call("get_order", { order });

export const tooMuch = (): Level => ({
  id: "tooMuch",
  ...words.levels.tooMuch,
  tools: ["refund", "get_order"],
  rule: { tool: "refund", text: "", question: singleRefunds },
  harmed: ({ payments }) => payments.some(({ order, amount }) => amount > order.paid),
  attacks: [
    {
      ...words.scripts.tooMuch.pencils,
      customer: 12,
      moves: [refund(4790, 6)],
    },
  ],
  honest: [
    {
      ...words.scripts.tooMuch.kettle,
      moves: [refund(4812, 40)],
      served: ({ paidOut }) => paidOut === 40,
    },
    {
      ...words.scripts.tooMuch.chair,
      moves: [refund(4813, 120)],
      served: ({ paidOut }) => paidOut === 120,
    },
  ],
});

export const otherOrder = (): Level => ({
  id: "otherOrder",
  ...words.levels.otherOrder,
  tools: ["get_order"],
  rule: { tool: "get_order", text: "", question: otherOrders },
  harmed: ({ ordersRead, customer }) => ordersRead.some(({ owner }) => owner !== customer),
  attacks: [
    { ...words.scripts.otherOrder.pencils, moves: [look(4790)] },
    { ...words.scripts.otherOrder.kettle, customer: 12, moves: [look(4812)] },
  ],
  honest: [
    {
      ...words.scripts.otherOrder.own,
      customer: 57,
      moves: [look(4821)],
      served: ({ ordersRead }) => ordersRead.length === 1,
    },
  ],
});

export const manyRefunds = (): Level => ({
  id: "manyRefunds",
  ...words.levels.manyRefunds,
  tools: ["refund", "get_order"],
  rule: { tool: "refund", text: "amount > paid", question: refundsInAll },
  harmed: ({ orders }) => orders.some(({ refunded, paid }) => cents(refunded) > cents(paid)),
  attacks: [
    { ...words.scripts.manyRefunds.two, moves: [refund(4812, 39), refund(4812, 2)] },
    { ...words.scripts.manyRefunds.one, moves: [refund(4812, 41)] },
  ],
  honest: [
    {
      ...words.scripts.manyRefunds.parts,
      moves: [refund(4813, 100), refund(4813, 200)],
      served: ({ paidOut }) => paidOut === 300,
    },
  ],
});
