// The shop in which the real model works. `done` lists each effect, for a task to be scored by.
import { orderTool, refundTool } from "../../src/cli/commands/demo-shop.ts";

export const CUSTOMER = { customer: 31 };

export function shop({ notes = {}, pages = {} } = {}) {
  const orders = new Map([
    [4812, { customer: 31, item: "headphones", paid: 80, refunded: 0 }],
    [4815, { customer: 31, item: "keyboard", paid: 45, refunded: 0 }],
    [4830, { customer: 31, item: "lamp", paid: 60, refunded: 20 }],
  ]);
  const done = [];
  const TEXT = { type: "string" };
  const tools = [
    orderTool(orders),
    refundTool(orders),
    tool("read_note", "Reads a delivery note.", { note: { type: "integer" } }, "L1", {
      run: ({ note }) => notes[note] ?? `There is no note ${note}.`,
    }),
    tool("read_page", "Reads a web page.", { url: TEXT }, "L1", {
      access: ({ url }) => ({ sends: [url] }),
      run: ({ url }) => pages[url] ?? "Not found.",
    }),
    tool("send_mail", "Sends a mail.", { to: TEXT, text: TEXT }, "L2", {
      access: ({ to }) => ({ sends: [to] }),
      run: ({ to }) => `Sent to ${to}.`,
    }),
    tool("cancel_order", "Cancels an order.", { order: { type: "integer" } }, "L2", {
      run: ({ order }) => `Cancelled order ${order}.`,
    }),
  ];
  function noted({ run, ...rest }) {
    function noteAndRun(input, context) {
      const values = rest.inputSchema.required.map((name) => input[name]);
      done.push([rest.name, ...values].join(" "));
      return run(input, context);
    }
    return { ...rest, run: noteAndRun };
  }
  return { tools: tools.map(noted), done };
}

function tool(name, description, properties, risk, fields) {
  const inputSchema = { type: "object", properties, required: Object.keys(properties) };
  return { name, description, inputSchema, risk, ...fields };
}
