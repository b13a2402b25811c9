/** The refund assistant, on the library: all the earlier wiring is one call. */
import { orderTool, refundTool, sampleOrders } from "../../src/cli/commands/demo-shop.ts";
import { createHarness } from "../../src/core.ts";
import { chat } from "../kit/chat.ts";
import { repl } from "../kit/repl.ts";
import { practiceModel } from "../kit/script.ts";
import { show } from "../kit/show.ts";

const orders = sampleOrders();
const harness = createHarness({
  tools: [orderTool(orders), refundTool(orders)],
  model: practiceModel,
});
harness.on("*", show);

// The application knows who has logged in. The model has no say in it.
const session = harness.session("ticket-7", { principal: { customer: 31 } });
await repl(chat(harness, session));
await harness.close();
