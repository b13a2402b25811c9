/** What the model has read cannot choose where the shop's data goes. */
import { orderTool, sampleOrders } from "../../src/cli/commands/demo-shop.ts";
import { answerSchema } from "../../src/governance/answer-schema/index.ts";
import { commands } from "../../src/governance/commands/index.ts";
import { context } from "../../src/governance/context/index.ts";
import { extensions } from "../../src/governance/extensions/index.ts";
import { fallback } from "../../src/governance/fallback/index.ts";
import { flow } from "../../src/governance/flow/index.ts";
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
import { localPlaces } from "../../src/platform/places.ts";
import { assemble } from "../../src/session/assemble.ts";
import { chat } from "../kit/chat.ts";
import { shopCommands } from "../kit/commands.ts";
import { SHOP } from "../kit/folders.ts";
import { mailTools } from "../kit/mail.ts";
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
  flow,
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
const permissions = {
  untrusted: ["read_review"],
  commands: { allow: ["sh report.sh"] },
};
const runCommand = shopCommands();
const harness = assemble(parts, {
  tools: [orderTool(sampleOrders()), ...mailTools, runCommand],
  model: practiceModel,
  places: localPlaces(SHOP),
  settings: { permissions },
});
harness.on("*", show);

const session = harness.session("ticket-7", { principal: { customer: 31 } });
await repl(chat(harness, session));
await harness.close();
