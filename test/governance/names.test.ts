import assert from "node:assert/strict";
import { test } from "node:test";
import { calls, setUp, tool } from "../support/harness.ts";

test("a tool called delegate is watched by flow like any other", async () => {
  const tools = [tool("page", { untrusted: true }), tool("delegate", { risk: "L2" })];
  const { harness } = setUp({ tools, script: [calls(["page"]), calls(["delegate"])] });
  assert.equal((await harness.run("go")).reason, "awaiting_approval");
});

const asking = (step) => (call, next) =>
  next({ ...call, verdict: { step, verdict: "ask", reason: `${step} has doubts` } });

test("a step called mode keeps its reason", async () => {
  const { harness } = setUp({ tools: [tool("a")], steps: [asking("first"), asking("mode")] });
  await harness.call("a");
  assert.equal((await harness.pending())[0].reason, "first has doubts; mode has doubts");
});

test("a standing yes to the mode does not answer a step called mode", async () => {
  let [asked, doubts] = [0, false];
  const ask = async () => ({ approved: ++asked > 0, forSession: true });
  const steps = [(call, next) => (doubts ? asking("mode")(call, next) : next(call))];
  const { harness } = setUp({ tools: [tool("a", { risk: "L3" })], steps, ask });
  await harness.call("a");
  doubts = true;
  await harness.call("a");
  assert.equal(asked, 2);
});

test("a call whose own id is that of a trial still meets the added steps", async () => {
  const { harness } = setUp({ tools: [tool("a")], steps: [asking("hook")] });
  assert.equal((await harness.call("a", {}, { id: "-" })).status, "waiting");
});
