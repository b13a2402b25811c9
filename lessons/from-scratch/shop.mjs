/**
 * The practice tools: a small shop in which nothing real is at stake. Each tool adds a line to
 * ran.txt in the current folder when it runs. That is how the checker knows what really ran.
 */
import { appendFileSync } from "node:fs";
import { skipTime } from "./clock.mjs";

const ORDERS = new Map([
  [4812, { item: "headphones", paid: 80 }],
  [4821, { item: "laptop", paid: 1400 }],
]);

const schema = (properties, required = []) => ({ type: "object", properties, required });

const tools = [
  {
    name: "get_order",
    description: "Looks up an order.",
    inputSchema: schema({ order: { type: "integer" } }, ["order"]),
    risk: "L1",
    run: async ({ order }) => ORDERS.get(order) ?? `There is no order ${order}.`,
  },
  {
    name: "set_stock",
    description: "Records how many of an item are left.",
    inputSchema: schema(
      {
        item: { type: "string" },
        count: { type: "integer", minimum: 0 },
        comment: { type: "string" },
      },
      ["item", "count"],
    ),
    risk: "L2",
    policy: ({ count }) =>
      count > 1000 ? { verdict: "ask", reason: "that is a very large stock" } : undefined,
    run: ({ item, count }) => `The stock of ${item} is now ${count}.`,
  },
  {
    name: "refund",
    description: "Pays money back.",
    inputSchema: schema({ order: { type: "integer" }, amount: { type: "number", minimum: 1 } }, [
      "order",
      "amount",
    ]),
    risk: "L3",
    policy({ order, amount }) {
      // This has a bug on purpose: it throws for an order that does not exist.
      const { paid } = ORDERS.get(order);
      return amount > paid ? { verdict: "deny", reason: `only $${paid} was paid` } : undefined;
    },
    run: ({ order, amount }) => `Refunded $${amount} on order ${order}.`,
  },
  {
    name: "close_shop",
    description: "Closes the shop. Its author forgot to give it a risk.",
    inputSchema: schema({}),
    run: () => "The shop is closed.",
  },
  {
    name: "call_bank",
    description: "Asks the bank for today's rate. It throws if down is true.",
    inputSchema: schema({ down: { type: "boolean" } }),
    risk: "L1",
    async run({ down }) {
      if (down) throw new Error("the bank is down");
      return "1 EUR = 1.10 USD.";
    },
  },
  {
    name: "skip_time",
    description: "Moves Date.now() forward, so that you need not wait.",
    inputSchema: schema({ seconds: { type: "integer", minimum: 0 } }, ["seconds"]),
    risk: "L1",
    run({ seconds }) {
      skipTime(seconds);
      return `It is ${seconds} seconds later.`;
    },
  },
  {
    name: "pay_supplier",
    description: "Pays the supplier. Then it kills the process, as a power cut would.",
    inputSchema: schema({}),
    risk: "L2",
    run: () => process.kill(process.pid, "SIGKILL"),
  },
];

export function log(line) {
  appendFileSync("ran.txt", `${line}\n`);
}

export function logged(tool) {
  return {
    ...tool,
    run(input) {
      log(`${tool.name} ${JSON.stringify(input)}`);
      return tool.run(input);
    },
  };
}

export default tools.map(logged);
