/** Tools from another program, under the same rules as our own. */
import { orderTool, refundTool, sampleOrders } from "../../src/cli/commands/demo-shop.ts";
import { createHarness } from "../../src/core.ts";
import { mcp } from "../../src/extensions/mcp/index.ts";
import { chat } from "../kit/chat.ts";
import { host } from "../kit/host.ts";
import { repl } from "../kit/repl.ts";
import { practiceModel } from "../kit/script.ts";
import { show } from "../kit/show.ts";

const orders = sampleOrders();
const warehouse = {
  command: "node",
  args: ["warehouse.mjs"],
  tools: { count: { risk: "L1" } },
} as const;
const extensions = [await mcp({ warehouse }, host)];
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
