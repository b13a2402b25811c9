/** The capstone's assistant, with a recording of a real model in place of the script. */
import { createHarness, scriptedModel } from "../../src/core.ts";
import { chat } from "../kit/chat.ts";
import { recording, STORIES } from "../kit/recordings/stories.ts";
import { repl } from "../kit/repl.ts";
import { show } from "../kit/show.ts";

const name = process.argv[2] === "mail" ? "guesses-result" : "wrong-amount";
const harness = createHarness({
  tools: STORIES[name].tools(),
  model: scriptedModel(recording(name)),
});
harness.on("*", show);

await repl(chat(harness, harness.session("ticket-7", { principal: { customer: 31 } })));
await harness.close();
