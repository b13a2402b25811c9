// The program that the official MCP conformance suite starts: Bridle's client, with a scripted user.
import { mcp } from "../../src/extensions/mcp/index.ts";
import { createHarness } from "../../src/index.ts";

const { toolCalls } = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
// Bridle shows no forms. This stands for the client in front, whose user accepts the defaults.
const front = {
  capabilities: { elicitation: { form: {} }, roots: {} },
  notify() {},
  async request(_server, _method, { requestedSchema }) {
    const entries = Object.entries(requestedSchema.properties);
    const content = Object.fromEntries(entries.map(([name, field]) => [name, field.default]));
    return { action: "accept", content };
  },
};
const extension = await mcp({ s: { url: process.argv.at(-1) } }, { front, notify: console.error });
const harness = createHarness({ extensions: [extension], settings: { mode: "auto" } });
const [client] = extension.clients;

const SAMPLES = { number: 2, string: "a" };
const sample = ({ properties = {} }) =>
  Object.fromEntries(Object.entries(properties).map(([name, { type }]) => [name, SAMPLES[type]]));
// These go round the gate, which would mend or refuse the null that the suite wants sent.
for (const call of toolCalls ?? []) await client.request("tools/call", call);
for (const { name, inputSchema } of toolCalls ? [] : harness.tools.list()) {
  const { status, output } = await harness.call(name, sample(inputSchema));
  if (status !== "ok") throw new Error(output);
}
if (client.hello.capabilities.resources) {
  const { resources } = await client.request("resources/list", {});
  for (const { uri } of resources) await client.request("resources/read", { uri });
}
if (client.hello.capabilities.prompts) {
  const { prompts } = await client.request("prompts/list", {});
  for (const { name } of prompts) await client.request("prompts/get", { name });
}
await harness.close();
