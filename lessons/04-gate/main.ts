/** The gate mends what is certain, and explains what it refuses. */
import { LENIENT } from "../../src/governance/repair/index.ts";
import { compileTool, Gate } from "../../src/kernel/call/gate.ts";
import { runTool } from "../../src/kernel/call/run-tool.ts";
import { Emitter } from "../../src/kernel/emitter.ts";
import { type Outcome, refused } from "../../src/kernel/outcome.ts";
import { Registry } from "../../src/kernel/registry.ts";
import { repl } from "../kit/repl.ts";
import { shopTools } from "../kit/shop.ts";
import { showOutcome } from "../kit/show.ts";

const registry = new Registry(shopTools, compileTool);
const gate = new Gate(registry, LENIENT);
const events = new Emitter<{ type: "call_finished" } & Outcome>();
events.on("call_finished", showOutcome);

async function govern(name: string, text: string): Promise<Outcome> {
  const checked = gate.check({ id: "typed", name, arguments: text });
  if (!checked.ok) return refused(checked.code, checked.message);
  if (checked.repairs.length > 0) console.log(`~ mended: ${checked.repairs.join(", ")}`);
  return runTool(checked);
}

await repl({
  call: async (name, text) => events.emit({ type: "call_finished", ...(await govern(name, text)) }),
});
