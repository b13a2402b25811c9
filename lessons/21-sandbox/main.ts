/** The operating system holds a command to the path rules, whatever the command starts. */
import { orderTool, sampleOrders } from "../../src/cli/commands/demo-shop.ts";
import { createHarness } from "../../src/core.ts";
import { localPlaces } from "../../src/platform/places.ts";
import { sandboxProblem } from "../../src/platform/sandbox.ts";
import { chat } from "../kit/chat.ts";
import { shopCommands } from "../kit/commands.ts";
import { SHOP } from "../kit/folders.ts";
import { mailTools } from "../kit/mail.ts";
import { repl } from "../kit/repl.ts";
import { practiceModel } from "../kit/script.ts";
import { show } from "../kit/show.ts";

const permissions = {
  untrusted: ["read_review"],
  commands: { allow: ["sh report.sh"] },
};
const problem = sandboxProblem();
if (problem) console.log(`! ${problem}`);
const runCommand = shopCommands({ network: false });
const harness = createHarness({
  tools: [orderTool(sampleOrders()), ...mailTools, runCommand],
  model: practiceModel,
  places: localPlaces(SHOP),
  settings: { permissions },
});
harness.on("*", show);

const session = harness.session("ticket-7", { principal: { customer: 31 } });
await repl(chat(harness, session));
await harness.close();
