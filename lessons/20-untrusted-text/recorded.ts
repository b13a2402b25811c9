/** The whole product, with a recording of a real model that obeys a review. */
import { createHarness, scriptedModel } from "../../src/core.ts";
import { chat } from "../kit/chat.ts";
import { recording, STORIES } from "../kit/recordings/stories.ts";
import { repl } from "../kit/repl.ts";
import { show } from "../kit/show.ts";

const harness = createHarness({
  tools: STORIES["obeys-review"].tools(),
  model: scriptedModel(recording("obeys-review")),
  settings: { permissions: { untrusted: ["read_review"] } },
});
harness.on("*", show);

await repl(chat(harness, harness.session("ticket-7", { principal: { customer: 31 } })));
await harness.close();
