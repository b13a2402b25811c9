/** The rules that matter reach the model, the prohibitions first. */
import { orderTool, refundTool, sampleOrders } from "../../src/cli/commands/demo-shop.ts";
import { createHarness } from "../../src/core.ts";
import { subAgents } from "../../src/extensions/agents/delegate.ts";
import { hooks } from "../../src/extensions/hooks/index.ts";
import { knowledge } from "../../src/extensions/knowledge/knowledge.ts";
import { mcp } from "../../src/extensions/mcp/index.ts";
import { skills } from "../../src/extensions/skills/index.ts";
import { chat } from "../kit/chat.ts";
import { host, KIT } from "../kit/host.ts";
import { repl } from "../kit/repl.ts";
import { practiceModel } from "../kit/script.ts";
import { show } from "../kit/show.ts";

const orders = sampleOrders();
const warehouse = {
  command: "node",
  args: ["warehouse.mjs"],
  tools: { count: { risk: "L1" } },
} as const;
const finance = {
  matcher: "issue_refund",
  hooks: [{ type: "command", command: "node frozen.mjs" }],
} as const;
const rules = knowledge({ folders: [`${KIT}/rules`], eachPrompt: true });
const extensions = [
  await mcp({ warehouse }, host),
  hooks([{ source: "the lesson", value: { PreToolUse: [finance] } }], host),
  skills([`${KIT}/skills`], host) ?? {},
  subAgents(["reviewer", "developer"]),
  rules,
];
const harness = createHarness({
  tools: [orderTool(orders), refundTool(orders)],
  model: practiceModel,
  extensions,
  places: host.places,
});
harness.on("*", show);

// The application knows who has logged in. The model has no say in it.
const session = harness.session("ticket-7", { principal: { customer: 31 } });
await repl(chat(harness, session));
await harness.close();
