/** A task can go to a helper with a fresh context and fewer powers. */
import { orderTool, refundTool, sampleOrders } from "../../src/cli/commands/demo-shop.ts";
import { subAgents } from "../../src/extensions/agents/delegate.ts";
import { hooks } from "../../src/extensions/hooks/index.ts";
import { mcp } from "../../src/extensions/mcp/index.ts";
import { skills } from "../../src/extensions/skills/index.ts";
import { answerSchema } from "../../src/governance/answer-schema/index.ts";
import { commands } from "../../src/governance/commands/index.ts";
import { context } from "../../src/governance/context/index.ts";
import { extensions } from "../../src/governance/extensions/index.ts";
import { fallback } from "../../src/governance/fallback/index.ts";
import { leakedCalls } from "../../src/governance/leaked-calls/index.ts";
import { limits } from "../../src/governance/limits/index.ts";
import { modes } from "../../src/governance/modes/index.ts";
import { ownFields } from "../../src/governance/own-fields/index.ts";
import { paths, sensitivePaths } from "../../src/governance/paths/index.ts";
import { repair } from "../../src/governance/repair/index.ts";
import { repetition } from "../../src/governance/repetition/index.ts";
import { results } from "../../src/governance/results/index.ts";
import { retry } from "../../src/governance/retry/index.ts";
import { roles } from "../../src/governance/roles/index.ts";
import { rules } from "../../src/governance/rules/index.ts";
import { secrets } from "../../src/governance/secrets/index.ts";
import { standardSchema } from "../../src/governance/standard-schema/index.ts";
import { toolLists } from "../../src/governance/tool-lists/index.ts";
import { undo } from "../../src/governance/undo/index.ts";
import { assemble } from "../../src/session/assemble.ts";
import { chat } from "../kit/chat.ts";
import { host, KIT } from "../kit/host.ts";
import { repl } from "../kit/repl.ts";
import { practiceModel } from "../kit/script.ts";
import { show } from "../kit/show.ts";

const parts = [
  ownFields,
  repair,
  repetition,
  rules,
  sensitivePaths,
  roles,
  toolLists,
  paths,
  commands,
  modes,
  fallback,
  retry,
  limits,
  results,
  undo,
  leakedCalls,
  extensions,
  standardSchema,
  answerSchema,
  context,
  secrets,
];
const orders = sampleOrders();
const warehouse = {
  command: "node",
  args: ["warehouse.mjs"],
  tools: { count: { risk: "L1" } },
} as const;
const finance = {
  matcher: "issue_refund",
  hooks: [{ type: "command", command: "node", args: ["frozen.mjs"] }],
} as const;
const added = [
  await mcp({ warehouse }, host),
  hooks([{ source: "the lesson", value: { PreToolUse: [finance] } }], host),
  skills([`${KIT}/skills`], host) ?? {},
  subAgents(["reviewer", "developer"]),
];
const harness = assemble(parts, {
  tools: [orderTool(orders), refundTool(orders)],
  model: practiceModel,
  extensions: added,
  places: host.places,
});
harness.on("*", show);

// The application knows who has logged in. The model has no say in it.
const session = harness.session("ticket-7", { principal: { customer: 31 } });
await repl(chat(harness, session));
await harness.close();
