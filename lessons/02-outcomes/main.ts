/** Whatever happens to a call, it ends in an outcome, and an event says so. */

import { runTool } from "../../src/kernel/call/run-tool.ts";
import { Emitter } from "../../src/kernel/emitter.ts";
import { type Outcome, refused } from "../../src/kernel/outcome.ts";
import { Registry } from "../../src/kernel/registry.ts";
import { repl } from "../kit/repl.ts";
import { shopTools } from "../kit/shop.ts";
import { showOutcome } from "../kit/show.ts";

const registry = new Registry(shopTools);
const events = new Emitter<{ type: "call_finished" } & Outcome>();
events.on("call_finished", showOutcome);

async function govern(name: string, text: string): Promise<Outcome> {
  const tool = registry.get(name);
  if (!tool) return refused("unknown_tool", `There is no tool "${name}".`);
  let input = {};
  try {
    input = JSON.parse(text);
  } catch {
    return refused("malformed_arguments", "The arguments are not JSON.");
  }
  return runTool({ tool, input });
}

await repl({
  call: async (name, text) => events.emit({ type: "call_finished", ...(await govern(name, text)) }),
});
