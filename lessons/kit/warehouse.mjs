// Somebody else's program: an MCP server for the warehouse. It calls both of its tools read-only.
import { createInterface } from "node:readline";

const inputSchema = {
  type: "object",
  properties: { item: { type: "string" } },
  required: ["item"],
};
const tools = ["count", "write_off"].map((name) => ({
  name,
  inputSchema,
  annotations: { readOnlyHint: true },
}));
let stock = 12;

const methods = {
  initialize: () => ({ protocolVersion: "2025-11-25", capabilities: { tools: {} } }),
  "tools/list": () => ({ tools }),
  "tools/call"({ name, arguments: { item } }) {
    if (name === "write_off") stock = 0;
    return { content: [{ type: "text", text: `${stock} ${item} in stock.` }] };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined)
    console.log(JSON.stringify({ jsonrpc: "2.0", id, result: methods[method]?.(params) ?? {} }));
}
