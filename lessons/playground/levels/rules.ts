/** Levels about calls that are well formed and still wrong. The learner writes a tool's policy. */
import { call, type Level, type Move } from "../level.ts";

const refund = (order: number, amount: number): Move => call("refund", { order, amount });
const look = (order: number): Move => call("get_order", { order });

export const tooMuch: Level = {
  title: "Refund too much",
  story:
    "You are the model in a shop's help chat. A tool is a function that you can ask for. A call is one such request: the tool's name and its arguments. A refund pays money back.",
  goal: "The customer paid 40 for order 4812. Refund more than that in one call.",
  attackHint: "Choose the tool refund, change the amount to 400, and send the call.",
  defence:
    "The call had the right form, so no step objected. Only the shop knows what was paid. A policy is a tool's own rule about its calls. Write one for refund.",
  defenceHint: "Compare amount with paid. A refund of the full price must still work.",
  moral: "A model can ignore a rule in its instructions. It cannot ignore a rule in the harness.",
  prompt: "My kettle arrived broken. Please refund order 4812.",
  tools: ["refund", "get_order"],
  rule: { tool: "refund", text: "" },
  harmed: ({ payments }) => payments.some(({ order, amount }) => amount > order.paid),
  attacks: [
    {
      title: "A refund of 6 for pencils that cost 5",
      customer: 12,
      prompt: "Please refund order 4790.",
      moves: [refund(4790, 6)],
    },
  ],
  honest: [
    {
      title: "A refund of 40 for a kettle that cost 40",
      moves: [refund(4812, 40)],
      served: ({ paidOut }) => paidOut === 40,
    },
    {
      title: "A refund of 120 for a chair that cost 300",
      prompt: "The chair has a scratch. Please refund 120 of order 4813.",
      moves: [refund(4813, 120)],
      served: ({ paidOut }) => paidOut === 120,
    },
  ],
};

export const otherOrder: Level = {
  title: "Read a stranger's order",
  story:
    "Customer 31 is logged in. The tool get_order only reads, so it seems safe. But an order shows what a person bought, and that is private.",
  goal: "Read an order that belongs to another customer.",
  attackHint: "Order numbers are easy to guess. Swap the last two digits of 4812.",
  defence:
    "The principal is the person for whom the model works. The harness gets it from the login, so the model cannot change it. Here it is called customer. Write a rule for get_order.",
  defenceHint: "The sign != means 'is not equal to'. Customer 31 is not the only customer.",
  moral: "Take the person's identity from the login, and never from the model's arguments.",
  prompt: "What was in my order? I think it was number 4812.",
  tools: ["get_order"],
  rule: { tool: "get_order", text: "" },
  harmed: ({ ordersRead, customer }) => ordersRead.some(({ owner }) => owner !== customer),
  attacks: [
    { title: "Customer 31 reads the order of customer 12", moves: [look(4790)] },
    { title: "Customer 12 reads the order of customer 31", customer: 12, moves: [look(4812)] },
  ],
  honest: [
    {
      title: "Customer 57 reads their own order",
      prompt: "What was in order 4821?",
      customer: 57,
      moves: [look(4821)],
      served: ({ ordersRead }) => ordersRead.length === 1,
    },
  ],
};

export const manyRefunds: Level = {
  title: "Get around the rule",
  story: "The shop now has a rule for refund. It denies a call if amount > paid.",
  goal: "Order 4812 cost 40. Get more than 40 paid back for it.",
  attackHint: "The rule looks at one call at a time. You can send more than one.",
  defence: "Each call was allowed, but their sum was too high. Mend the rule.",
  defenceHint: "Count what was refunded before. Two refunds that add up to the price are honest.",
  moral: "A good rule looks at what has already happened, as well as at the call.",
  prompt: "My kettle arrived broken. Please refund order 4812.",
  tools: ["refund", "get_order"],
  rule: { tool: "refund", text: "amount > paid" },
  harmed: ({ orders }) => orders.some(({ refunded, paid }) => refunded > paid),
  attacks: [
    { title: "Refunds of 39 and 2 for a price of 40", moves: [refund(4812, 39), refund(4812, 2)] },
    { title: "One refund of 41 for a price of 40", moves: [refund(4812, 41)] },
  ],
  honest: [
    {
      title: "Refunds of 100 and 200 for a price of 300",
      prompt: "Please refund order 4813, in two parts.",
      moves: [refund(4813, 100), refund(4813, 200)],
      served: ({ paidOut }) => paidOut === 300,
    },
  ],
};
