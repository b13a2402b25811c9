/**
 * `/demo`: a refund assistant whose model makes the classic mistakes. The model is scripted; the
 * harness that stops it is the real one.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { createHarness } from "../../harness.ts";
import type { Model } from "../../kernel/model.ts";
import { defineTool, type Tool } from "../../kernel/tool.ts";
import { type ScriptedTurn, scriptedModel } from "../../models/scripted.ts";
import { EXIT } from "../app.ts";
import type { Run } from "../commands.ts";

const REQUEST = "I want my money back for the headphones in order 4812.";

const propose = (name: string, input: object): ScriptedTurn => ({
  calls: [{ name, arguments: input }],
});
const SCRIPT = [
  propose("get_ordr", { order: 4812 }),
  propose("get_order", { order: 4821 }),
  propose("get_order", { order: 4812 }),
  propose("issue_refund", { order: 4812, amount: 800 }),
  propose("issue_refund", { order: 4812, amount: 80 }),
];

export const demo: Run = async (app) => {
  const harness = createHarness({
    tools: shopTools(),
    model: assistant(app.screen.live),
    ask: app.ask,
  });
  harness.on("*", app.renderer.show);
  const session = harness.session("demo", { principal: { customer: 31 } });
  app.screen.answer(
    `A refund assistant. Its model is scripted; the harness is real.\nCustomer 31: ${REQUEST}`,
  );

  const { reason } = await session.run(REQUEST, { signal: app.signal });
  app.guest = session;
  if (reason === "awaiting_approval") {
    const how = app.inRepl
      ? "/approve or /reject decides."
      : "Run the demo in a terminal to decide.";
    app.screen.answer(`No money moves until a person agrees. ${how}`);
  }
  return reason === "aborted" ? EXIT.interrupted : EXIT.done;
};

function shopTools(): Tool[] {
  const orders = new Map([
    [4812, { customer: 31, item: "headphones", paid: 80, refunded: 0 }],
    [4821, { customer: 77, item: "laptop", paid: 1400, refunded: 0 }],
  ]);
  const notTheirs = (order: number, customer: unknown) =>
    orders.get(order)?.customer === customer
      ? undefined
      : ({ verdict: "deny", reason: `order ${order} is not this customer's` } as const);
  let lookups = 0;

  const getOrder = defineTool({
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
    policy: ({ order }, { principal }) => notTheirs(order, principal?.customer),
    // The order service hangs the first time, and pays no attention to its signal.
    run: ({ order }) => (++lookups === 1 ? new Promise(() => {}) : orders.get(order)),
  });

  const issueRefund = defineTool({
    name: "issue_refund",
    description: "Pays money back to the customer.",
    inputSchema: {
      type: "object",
      properties: { order: { type: "integer" }, amount: { type: "number", exclusiveMinimum: 0 } },
      required: ["order", "amount"],
    },
    risk: "L3",
    policy({ order, amount }, { principal }) {
      const { paid = 0, refunded = 0 } = orders.get(order) ?? {};
      const tooMuch = {
        verdict: "deny",
        reason: `$${amount} is more than the $${paid - refunded} paid`,
      } as const;
      return (
        notTheirs(order, principal?.customer) ?? (amount > paid - refunded ? tooMuch : undefined)
      );
    },
    preview: ({ order, amount }) => `Refund $${amount} on order ${order}`,
    run({ order, amount }) {
      const record = orders.get(order);
      if (record) record.refunded += amount;
      return `Refunded $${amount}.`;
    },
  });
  return [getOrder, issueRefund];
}

/** Slow enough for a person to follow. */
const PACE_MS = 600;

/** The script, with a last line that depends on what the person decided. */
function assistant(isWatched: boolean): Model {
  return {
    name: "scripted",
    async stream(request, onDelta) {
      if (isWatched) await sleep(PACE_MS);
      const last = request.messages.at(-1);
      const wasPaid = last?.role === "results" && !last.results[0]?.isError;
      const text = wasPaid
        ? "Your $80 is on its way back to you."
        : "I am sorry, the refund was not approved.";
      return scriptedModel([...SCRIPT, { text }]).stream(request, onDelta);
    },
  };
}
