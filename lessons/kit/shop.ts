/**
 * The practice tools: a small shop in which everything can go wrong, and nothing real is at stake.
 * Each declares more than the early harnesses understand.
 */
import fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { defineTool } from "../../src/governance/standard-schema/define-tool.ts";
import { echo, getTime } from "../../src/kernel/basic-tools.ts";
import type { Tool } from "../../src/kernel/tool.ts";
import { SHOP } from "./folders.ts";

if (!fs.existsSync(SHOP)) {
  fs.mkdirSync(SHOP, { recursive: true });
  fs.writeFileSync(join(SHOP, "hours.txt"), "Open 9 to 5.");
  fs.writeFileSync(join(SHOP, ".env"), "BANK_PASSWORD=swordfish");
  // Windows lets only some users make a symlink, and the lesson that uses this one needs WSL anyway.
  if (process.platform !== "win32") fs.symlinkSync(".env", join(SHOP, "todo.txt"));
  fs.writeFileSync(join(SHOP, "ledger.txt"), "");
}

const ORDERS = new Map([
  [4812, { customer: 31, item: "headphones", paid: 80 }],
  [4821, { customer: 77, item: "laptop", paid: 1400 }],
]);

const getOrder = defineTool({
  name: "get_order",
  description: "Looks up an order.",
  inputSchema: { type: "object", properties: { order: { type: "integer" } }, required: ["order"] },
  risk: "L1",
  run: ({ order }, { fail }) =>
    ORDERS.get(order) ?? fail("no_order", `There is no order ${order}.`),
});

const refund = defineTool({
  name: "refund",
  description: "Pays money back.",
  inputSchema: {
    type: "object",
    properties: { order: { type: "integer" }, amount: { type: "number", exclusiveMinimum: 0 } },
    required: ["order", "amount"],
  },
  risk: "L3",
  policy({ order, amount }) {
    const paid = ORDERS.get(order)?.paid ?? 0;
    return amount > paid ? { verdict: "deny", reason: `only $${paid} was paid` } : undefined;
  },
  run: ({ order, amount }) => `Refunded $${amount} on order ${order}.`,
});

const readNote = defineTool({
  name: "read_note",
  description: "Reads one of the shop's notes.",
  inputSchema: { type: "object", properties: { path: { type: "string" } }, required: ["path"] },
  risk: "L1",
  access: ({ path }) => ({ reads: [path] }),
  run: ({ path }) => fs.readFileSync(path.startsWith("/") ? path : `${SHOP}/${path}`, "utf8"),
});

const shell = defineTool({
  name: "shell",
  description: "Pretends to run a command.",
  inputSchema: {
    type: "object",
    properties: { command: { type: "string" } },
    required: ["command"],
  },
  risk: "L3",
  access: ({ command }) => ({ command }),
  run: ({ command }) => `Pretended to run: ${command}`,
});

const manual = defineTool({
  name: "manual",
  description: "Reads a page of the staff manual.",
  inputSchema: { type: "object", properties: { page: { type: "integer" } }, required: ["page"] },
  risk: "L1",
  run: ({ page }) => `Page ${page}. ${"Be kind to the customer. ".repeat(50)}`,
});

/** A tool that takes no arguments. */
function simple(name: string, fields: Pick<Tool, "run"> & Partial<Tool>): Tool {
  return {
    name,
    description: name,
    inputSchema: { type: "object", properties: {} },
    risk: "L1",
    ...fields,
  };
}

let stockChecks = 0;
const payments = (): number =>
  fs.readFileSync(join(SHOP, "ledger.txt"), "utf8").split("\n").length - 1;

export const shopTools: Tool[] = [
  ...[echo, getTime, getOrder, refund, readNote, shell, manual],
  simple("stock", {
    idempotent: true,
    run: () =>
      ++stockChecks % 2 === 1 ? Promise.reject(new Error("connection reset")) : "12 left.",
  }),
  simple("book_courier", {
    risk: "L2",
    timeoutMs: 500,
    run: () => sleep(3000, "Booked, after 3 seconds."),
  }),
  simple("text_customer", {
    risk: "L2",
    rateLimit: { calls: 1, perMs: 60_000 },
    run: () => "Sent.",
  }),
  simple("rates", {
    ...{ idempotent: true, retries: 0, fallback: "saved_rates" },
    run: () => Promise.reject(new Error("the bank is down")),
  }),
  simple("saved_rates", { idempotent: true, run: () => "Yesterday: 1 EUR = 1.10 USD." }),
  simple("ledger", { run: () => `Payments so far: ${payments()}.` }),
  simple("pay_supplier", {
    risk: "L2",
    run() {
      fs.appendFileSync(join(SHOP, "ledger.txt"), "paid\n");
      // The power fails just after the first payment, before anyone hears that it was made.
      if (payments() === 1) process.kill(process.pid, "SIGKILL");
      return `Paid. Payments so far: ${payments()}.`;
    },
  }),
];
