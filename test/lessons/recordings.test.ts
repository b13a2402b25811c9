import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { orderTool, refundTool, sampleOrders } from "../../src/cli/commands/demo-shop.ts";
import { createHarness, scriptedModel } from "../../src/index.ts";
import { readLines } from "../live/bfcl.ts";
import { bridle, ROOT } from "../support/cli.ts";
import { scratch } from "../support/folder.ts";

const recording = (name) => join(ROOT, "lessons/kit/recordings", `smollm2-360m-${name}.jsonl`);

test("the recorded refund of $4812 is denied each time", async () => {
  const orders = sampleOrders();
  const model = scriptedModel(readLines(recording("wrong-amount")));
  const harness = createHarness({ model, tools: [orderTool(orders), refundTool(orders)] });
  const codes = [];
  harness.on("call_finished", ({ code }) => codes.push(code));
  await harness.session("replay", { principal: { customer: 31 } }).run("My money back.");
  assert.deepEqual([codes, orders.get(4812).refunded], [Array(4).fill("denied"), 0]);
});

test("--script replays the recordings on files", async (t) => {
  const folder = scratch(t, { "notes.txt": "7351" });
  const replay = (name) => bridle(folder, ["--json", "--script", recording(name), "-p", "Go."]);
  const reads = (await replay("never-answers")).all("call_finished");
  assert.match(reads[2].output, /^7351\n.*3 times\. Use it/);
  assert.equal((await replay("goes-on")).all("call_finished").length, 4);
  assert.equal(folder.get("hello.txt"), "Hello, world");
  assert.equal((await replay("wrong-tools")).all("run_finished")[0].reason, "done");
});
