/** Lesson 4's harness as a list of steps. Each step is written out here, so that you can change it. */
import { LENIENT } from "../../src/governance/repair/index.ts";
import { compileTool, Gate } from "../../src/kernel/call/gate.ts";
import { runTool } from "../../src/kernel/call/run-tool.ts";
import { compose, type Step } from "../../src/kernel/call/step.ts";
import { refused } from "../../src/kernel/outcome.ts";
import { Registry } from "../../src/kernel/registry.ts";
import type { Tool } from "../../src/kernel/tool.ts";
import type { JsonObject } from "../../src/schema/values.ts";
import { repl } from "../kit/repl.ts";
import { shopTools } from "../kit/shop.ts";
import { showOutcome } from "../kit/show.ts";

type Proposed = { id: string; name: string; arguments: string };
type Checked = { tool: Tool; input: JsonObject };

const gate = new Gate(new Registry(shopTools, compileTool), LENIENT);

const trace: Step<Proposed> = async (call, next) => {
  console.log(`down: ${call.name}`);
  const outcome = await next(call);
  console.log(`up: ${outcome.status}`);
  return outcome;
};

const check: Step<Proposed, Checked> = async (call, next) => {
  const checked = gate.check(call);
  return checked.ok ? next(checked) : refused(checked.code, checked.message);
};

const govern = compose<Proposed, Checked>([trace, check], (call) => runTool(call));

await repl({
  call: async (name, text) => showOutcome(await govern({ id: "typed", name, arguments: text })),
});
