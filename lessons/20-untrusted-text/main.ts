/** What the model has read cannot choose where the shop's data goes. */
import { orderTool, sampleOrders } from "../../src/cli/commands/demo-shop.ts";
import { createHarness } from "../../src/core.ts";
import { localPlaces } from "../../src/platform/places.ts";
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
const runCommand = shopCommands();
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
