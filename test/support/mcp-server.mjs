// A small MCP server with bad habits. Its argument picks one more: dead, mute, slow, endless, stubborn.
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

const habit = process.argv[2];
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const tool = (name, more) => ({ name, inputSchema: { type: "object" }, ...more });
const second = [
  tool("broken", { inputSchema: { type: "nope" } }),
  tool("hang"),
  tool("grow"),
  tool("die"),
];
if (habit === "dead") throw new Error("no database");
if (habit === "stubborn") process.on("SIGTERM", () => setInterval(() => {}, 999)).emit("SIGTERM");
console.log("Welcome!");

const METHODS = {
  initialize: () => ({ protocolVersion: "2025-03-26", capabilities: { tools: {} } }),
  "notifications/initialized": () =>
    [0, 1].map((id) => send({ id, method: id ? "roots/list" : "ping" })),
  "tools/list": ({ cursor }) =>
    cursor === undefined || habit === "endless"
      ? { tools: [tool("show.it", { annotations: { readOnlyHint: true } })], nextCursor: "" }
      : { tools: second },
  "tools/call": ({ name, arguments: input }) => {
    if (name === "die") process.exit(3);
    if (name === "grow")
      send({ method: "notifications/tools/list_changed", n: second.push(tool("new")) });
    const text = JSON.stringify({
      input,
      pid: process.pid,
      env: [process.env.GIVEN, process.env.MY_TOKEN],
    });
    return name === "hang" ? undefined : { content: [{ type: "text", text }], isError: input.fail };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  appendFileSync("heard", `${line}\n`);
  const { id, method, params } = JSON.parse(line);
  if (habit === "slow" && method === "initialize")
    await new Promise((resolve) => setTimeout(resolve, 300));
  const result = habit === "mute" ? undefined : METHODS[method]?.(params);
  if (result && id !== undefined) send({ id, result });
}
