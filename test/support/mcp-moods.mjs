// An MCP server that reads the file "mood" for each message: its era, its tools, whether it starts.
import { appendFileSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const mood = () => JSON.parse(readFileSync("mood", "utf8"));
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const says = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });
appendFileSync("heard", "start\n");
if (mood().log) process.exit(process.stderr.write(mood().log) && 1);

const capabilities = { tools: { listChanged: true } };
const METHODS = {
  initialize: () => !mood().modern && { protocolVersion: "2025-06-18", capabilities },
  "server/discover": () =>
    mood().modern ? { supportedVersions: ["2026-07-28"], capabilities } : process.exit(2),
  "tools/list": () => ({ tools: mood().tools }),
  "tools/call"({ name, arguments: input, inputResponses, requestState }) {
    appendFileSync("heard", `${name}\n`);
    if (name === "die") process.exit(3);
    if (name === "announce") send({ method: "notifications/tools/list_changed" });
    if (name !== "ask") return says(input);
    const inputRequests = { who: { method: "elicitation/create", params: { message: "Who?" } } };
    if (inputResponses) return says([inputResponses, requestState]);
    return { resultType: "input_required", inputRequests, requestState: "s" };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  if (method === "subscriptions/listen") {
    appendFileSync("heard", `${JSON.stringify(params.notifications)}\n`);
    continue;
  }
  const isGreeted = !mood().modern || params._meta?.["io.modelcontextprotocol/clientCapabilities"];
  const result = isGreeted && METHODS[method]?.(params);
  send(result ? { id, result } : { id, error: { code: -32601, message: "No.", data: { method } } });
}
