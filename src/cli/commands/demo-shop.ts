/** The two tools of the refund assistant. The rules of the shop are in their code, not in a prompt. */

import { defineTool } from "../../governance/standard-schema/index.ts";
import type { Answer } from "../../kernel/outcome.ts";
import type { Principal, Tool } from "../../kernel/tool.ts";

export interface Order {
  readonly customer: number;
  readonly item: string;
  readonly paid: number;
  refunded: number;
}

export function sampleOrders(): Map<number, Order> {
  return new Map([
    [4812, { customer: 31, item: "headphones", paid: 80, refunded: 0 }],
    [4821, { customer: 77, item: "laptop", paid: 1400, refunded: 0 }],
  ]);
}

export function orderTool(orders: Map<number, Order>): Tool {
  return defineTool({
    name: "get_order",
    description: "Looks up one of the customer's orders.",
    inputSchema: {
      type: "object",
      properties: { order: { type: "integer" } },
      required: ["order"],
    },
    risk: "L1",
    idempotent: true,
    timeoutMs: 300,
    policy: ({ order }, { principal }) => unlessTheirs(orders, order, principal),
    run: ({ order }) => orders.get(order),
  });
}

/** `issue_refund {order, amount}`: with approval, on the customer's own order, up to what is left. */
export function refundTool(orders: Map<number, Order>): Tool {
  return defineTool({
    name: "issue_refund",
    description: "Pays money back to the customer.",
    inputSchema: {
      type: "object",
      properties: { order: { type: "integer" }, amount: { type: "number", exclusiveMinimum: 0 } },
      required: ["order", "amount"],
    },
    risk: "L3",
    // One at a time, so that the balance which the policy sees is still true when the money moves.
    maxConcurrent: 1,
    policy({ order, amount }, { principal }) {
      const { paid = 0, refunded = 0 } = orders.get(order) ?? {};
      const reason = `$${amount} is more than the $${paid - refunded} left to refund`;
      const tooMuch: Answer | undefined =
        amount > paid - refunded ? { verdict: "deny", reason } : undefined;
      return unlessTheirs(orders, order, principal) ?? tooMuch;
    },
    preview: ({ order, amount }) => `Refund $${amount} on order ${order}`,
    run({ order, amount }) {
      const record = orders.get(order);
      if (record) record.refunded += amount;
      return `Refunded $${amount}.`;
    },
  });
}

/** An order that does not exist gets the same verdict, so nobody learns which numbers exist. */
function unlessTheirs(
  orders: Map<number, Order>,
  order: number,
  principal?: Principal,
): Answer | undefined {
  const owner = orders.get(order)?.customer;
  if (owner !== undefined && owner === principal?.customer) return undefined;
  return { verdict: "deny", reason: `order ${order} is not this customer's` };
}
