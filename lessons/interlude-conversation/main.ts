/** Shows what goes to a model and what comes back. The harness is the finished one, used unopened. */

import { createModel } from "../../src/adapters/models/remote.ts";
import { createHarness } from "../../src/core.ts";
import { chat } from "../kit/chat.ts";
import { repl } from "../kit/repl.ts";
import { startServer } from "../kit/server.ts";
import { shopTools } from "../kit/shop.ts";
import { show } from "../kit/show.ts";

let lastRequest = "{}";
const baseUrl = await startServer((request, reply) => {
  lastRequest = request;
  console.log(`reply: ${reply.split("\n")[0]}`);
});
const harness = createHarness({
  model: createModel("llamacpp/scripted", { baseUrl }),
  tools: shopTools.filter(({ name }) => name === "get_order"),
  prompt: "You help the customers of a shop.",
});
harness.on("*", show);

/** Prints the last request's body whole, with a line for each message and each tool. */
async function request(): Promise<void> {
  for (const [field, value] of Object.entries(JSON.parse(lastRequest))) {
    if (!Array.isArray(value)) console.log(`${field}: ${JSON.stringify(value)}`);
    else console.log([`${field}:`, ...value.map((each) => JSON.stringify(each))].join("\n  "));
  }
}

await repl(chat(harness, harness.session(), { request }));
await harness.close();
