/** The capstone's assistant, with a recording of a real model in place of the script. */
import { readFileSync } from "node:fs";
import { orderTool, refundTool, sampleOrders } from "../../src/cli/commands/demo-shop.ts";
import { createHarness, scriptedModel } from "../../src/core.ts";
import { chat } from "../kit/chat.ts";
import { ROOT } from "../kit/folders.ts";
import { repl } from "../kit/repl.ts";
import { show } from "../kit/show.ts";

const recording = `${ROOT}lessons/kit/recordings/smollm2-360m-wrong-amount.jsonl`;
const lines = readFileSync(recording, "utf8").trim().split("\n");
const orders = sampleOrders();
const harness = createHarness({
  tools: [orderTool(orders), refundTool(orders)],
  model: scriptedModel(lines.map((line) => JSON.parse(line))),
  settings: { maxTurns: lines.length },
});
harness.on("*", show);

await repl(chat(harness, harness.session("ticket-7", { principal: { customer: 31 } })));
await harness.close();
