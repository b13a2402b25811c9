import assert from "node:assert/strict";
import { test } from "node:test";
import { manualClock } from "../../support/clock.ts";
import { boom, calls, setUp, tool } from "../../support/harness.ts";

const down = (fields) => tool("live", { run: boom, retries: 0, fallback: "spare", ...fields });

test("a breaker counts errors and not failures, and lets the tool back", async () => {
  const clock = manualClock();
  const run = ({ how }, { fail }) =>
    how === "fail" ? fail("no", "No.") : how === "break" ? boom() : "ok";
  const { harness, endings } = setUp({ clock, tools: [tool("t", { run })] });
  for (const how of ["fail", "fail", "fail", "break", "break", "break", "work"])
    await harness.call("t", { how });
  await clock.advance(60_000);
  await harness.call("t");
  assert.equal(endings().join(" "), "no no no exception exception exception unavailable ok");
});

test("a fallback stands in, names its parent, and leaves one result in the history", async () => {
  const tools = [down({ idempotent: true }), tool("spare", { run: () => "cached" })];
  const { harness, all, requests } = setUp({ tools, script: [calls(["live"]), { text: "ok" }] });
  await harness.run("go");
  const [spare, live] = all("call_finished");
  assert.equal(spare.parent, live.callId);
  assert.match(live.output, /spare stood in for live.*\ncached/);
  assert.equal(requests[1].messages[2].results.length, 1);
});

test("a tool that is not idempotent gets its fallback only when it never started", async () => {
  const spare = tool("spare");
  const { harness } = setUp({ tools: [down(), spare] });
  for (const _ of [1, 2, 3]) await harness.call("live");
  assert.deepEqual(spare.ran, []);
  assert.equal((await harness.call("live")).status, "ok");
});

test("a fallback takes one hop, and never asks for approval", async () => {
  const [third, risky] = [tool("third"), tool("spare", { risk: "L3" })];
  const second = tool("spare", { idempotent: true, retries: 0, run: boom, fallback: "third" });
  await setUp({ tools: [down({ idempotent: true }), second, third] }).harness.call("live");
  const { harness, all } = setUp({ tools: [down({ idempotent: true }), risky] });
  assert.equal((await harness.call("live")).code, "exception");
  assert.deepEqual([third.ran, risky.ran, all("approval_requested")], [[], [], []]);
});
