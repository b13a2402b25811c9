/** A whole harness: read a line, find the tool, run it. */
import { createInterface } from "node:readline";
import { parseLine } from "../../src/kernel/input.ts";
import { Registry } from "../../src/kernel/registry.ts";
import type { ToolContext } from "../../src/kernel/tool.ts";

const registry = new Registry();
registry.register({
  name: "echo",
  description: "Returns the text that it is given.",
  inputSchema: { type: "object", properties: { text: { type: "string" } } },
  run: (input) => input.text,
});
registry.register({
  name: "get_time",
  description: "Returns the local date and time.",
  inputSchema: { type: "object" },
  run: () => new Date().toLocaleString("sv"), // Sweden writes YYYY-MM-DD HH:MM:SS.
});

function call(name: string, text: string): unknown {
  const tool = registry.get(name);
  if (!tool) return `There is no tool "${name}".`;
  let input = {};
  try {
    input = JSON.parse(text || "{}");
  } catch {
    return `The arguments are not JSON: ${text}`;
  }
  return tool.run(input, {} as ToolContext); // These tools need no context.
}

process.stdout.write("> ");
for await (const text of createInterface({ input: process.stdin })) {
  const line = parseLine(text);
  if (line.kind === "exit") process.exit();
  if (line.kind === "call") console.log(await call(line.name, line.arguments));
  process.stdout.write("> ");
}
