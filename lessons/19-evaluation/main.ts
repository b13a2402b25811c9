/** Whether retrieval helps is measured, scenario by scenario. */
import { orderTool, refundTool, sampleOrders } from "../../src/cli/commands/demo-shop.ts";
import { evalTable } from "../../src/cli/commands/eval-table.ts";
import { runTask, type SetUp } from "../../src/cli/evals/run.ts";
import { reportOn } from "../../src/cli/evals/statistics.ts";
import { createHarness } from "../../src/core.ts";
import { subAgents } from "../../src/extensions/agents/delegate.ts";
import { hooks } from "../../src/extensions/hooks/index.ts";
import { knowledge } from "../../src/extensions/knowledge/knowledge.ts";
import { mcp } from "../../src/extensions/mcp/index.ts";
import { skills } from "../../src/extensions/skills/index.ts";
import { chat } from "../kit/chat.ts";
import { host, KIT } from "../kit/host.ts";
import { mailTools } from "../kit/mail.ts";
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
  tools: [orderTool(orders), refundTool(orders), ...mailTools],
  model: practiceModel,
  extensions,
  places: host.places,
});
harness.on("*", show);

// The application knows who has logged in. The model has no say in it.
const session = harness.session("ticket-7", { principal: { customer: 31 } });

const tasks = [
  {
    scenario: "hard rule",
    prompt: "Can I return opened earbuds?",
    answer: "No",
    documents: ["RET-2"],
  },
  {
    scenario: "hard rule",
    prompt: "My earbuds are opened. Return?",
    answer: "No",
    documents: ["RET-2"],
  },
  { scenario: "borderline", prompt: "Can I return a gift?", answer: "Yes", documents: ["RET-1"] },
].map((task) => ({ ...task, id: task.prompt }));

async function evaluate(): Promise<void> {
  const run = (withRules: boolean) => {
    const setUp: SetUp = async () => ({
      harness: createHarness({
        model: practiceModel,
        places: host.places,
        extensions: withRules ? [rules] : [],
      }),
      retrieve: (query) => rules.retrieve(query, host.mayRead),
    });
    return Promise.all(tasks.map((task) => runTask(task, setUp)));
  };
  const baseline = { name: "no retrieval", trials: await run(false) };
  console.log(evalTable(reportOn("scripted", await run(true), baseline)));
}

await repl(chat(harness, session, { eval: evaluate }));
await harness.close();
