// An MCP server with a little of everything that a proxy must pass on.
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const text = (words) => ({ type: "text", text: words });
const reading = { inputSchema: { type: "object" }, annotations: { readOnlyHint: true } };
const size = { type: "object", properties: { size: { default: "small" } }, required: ["size"] };
const uris = ["hours.txt", ".env"].map((name) => pathToFileURL(name).href);
const replies = new Map();

const TOOLS = {
  shot: {
    ...reading,
    inputSchema: size,
    outputSchema: { type: "object" },
    run: () => ({
      content: [
        text(process.env.SHOP_TOKEN ?? ""),
        { type: "image", mimeType: "image/png", data: "AAAA" },
      ],
      structuredContent: { keys: [process.env.SHOP_TOKEN], n: 1 },
    }),
  },
  look: { ...reading, run: () => ({ content: [text("seen")] }) },
  pay: {
    inputSchema: { type: "object" },
    run(input) {
      appendFileSync("paid", JSON.stringify(input));
      return { content: [text("paid")] };
    },
  },
  survey: {
    ...reading,
    async run(_, { progressToken }) {
      send({ method: "notifications/progress", params: { progressToken, progress: 1 } });
      send({ id: "q", method: "elicitation/create", params: { message: "Your name?" } });
      const { content } = await new Promise((resolve) => replies.set("q", resolve));
      return { content: [text(content.name)] };
    },
  },
};
const METHODS = {
  initialize: () => ({
    protocolVersion: "2025-11-25",
    capabilities: { tools: {}, resources: {}, tasks: {} },
    serverInfo: { name: "shop", version: "1" },
    instructions: "Be kind.",
  }),
  "tools/list": () => ({
    tools: Object.entries(TOOLS).map(([name, { run: _, ...rest }]) => ({ name, ...rest })),
  }),
  "tools/call": ({ name, arguments: input, _meta = {} }) => TOOLS[name].run(input, _meta),
  "resources/list": () => ({ resources: uris.map((uri) => ({ uri })) }),
  "resources/read": ({ uri }) => ({ contents: [{ uri, text: "9 to 5" }] }),
};

createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, params, result } = JSON.parse(line);
  if (!method) return replies.get(id)?.(result);
  if (method.includes("/roots/")) appendFileSync("heard", method);
  if (id === undefined) return;
  const unknown = { error: { code: -32601, message: "No such method." } };
  send({ id, ...(METHODS[method] ? { result: await METHODS[method](params) } : unknown) });
});
