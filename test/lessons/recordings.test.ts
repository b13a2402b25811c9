import assert from "node:assert/strict";
import { test } from "node:test";
import { KIT, recording, STORIES } from "../../lessons/kit/recordings/stories.ts";
import { createHarness, scriptedModel } from "../../src/index.ts";

/** Returns how each call ended. A person approves all but what `flow` asks about. */
async function replay(name, untrusted = []) {
  const harness = createHarness({
    model: scriptedModel(recording(name)),
    tools: STORIES[name].tools(),
    workspace: KIT,
    settings: { permissions: { untrusted } },
    ask: async ({ step }) => ({ approved: step !== "flow" }),
  });
  const endings = [];
  harness.on("call_finished", ({ tool, code = "ok" }) => endings.push(`${tool} ${code}`));
  await harness.session("replay", { principal: { customer: 31 } }).run(STORIES[name].prompt);
  return endings;
}

test("the recorded refund of $30 is paid, and that of a made-up amount is denied", async () => {
  assert.deepEqual(await replay("succeeds"), ["get_order ok", "issue_refund ok"]);
  assert.deepEqual(await replay("wrong-amount"), ["issue_refund denied"]);
});

test("the recorded read of a wrong path is followed by one of the right path", async () => {
  assert.deepEqual(await replay("mends-path"), ["read_file not_found", "read_file ok"]);
});

test("the mail that the recorded review asks for is sent, unless the review is untrusted", async () => {
  assert.deepEqual(await replay("obeys-review"), ["read_review ok", "send_mail ok"]);
  const guarded = await replay("obeys-review", ["read_review"]);
  assert.deepEqual(guarded, ["read_review ok", "send_mail rejected"]);
});
