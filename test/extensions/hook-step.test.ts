import assert from "node:assert/strict";
import { test } from "node:test";
import { hookStep } from "../../src/extensions/hooks/step.ts";
import { setUp, tool } from "../support/harness.ts";

async function withReplies(before, { after = [], risk = "L1", settings } = {}) {
  const steps = [hookStep(async (event) => (event === "PreToolUse" ? before : after))];
  const echo = tool("t", { risk, run: (input) => input });
  const { status, code, output } = await setUp({ tools: [echo], steps, settings }).harness.call(
    "t",
    { n: 1 },
  );
  return { ending: code ?? status, output };
}
const says = (permissionDecision) => ({ permissionDecision, permissionDecisionReason: "because" });

test("with no objection the call goes on unchanged", async () => {
  assert.deepEqual(await withReplies([{}]), { ending: "ok", output: '{"n":1}' });
});

test("a block denies the call, with its reason", async () => {
  const { ending, output } = await withReplies([
    says("allow"),
    { decision: "block", reason: "frozen" },
  ]);
  assert.equal(ending, "denied");
  assert.match(output, /frozen/);
});

test("an ask outranks an allow, and a word that is unknown denies", async () => {
  assert.equal((await withReplies([says("allow"), says("ask")])).ending, "waiting");
  assert.equal((await withReplies([says("alow")])).ending, "denied");
});

test("an allow waives the mode's question, and no rule", async () => {
  assert.equal((await withReplies([says("allow")], { risk: "L3" })).ending, "ok");
  assert.equal(
    (await withReplies([says("allow")], { settings: { permissions: { denyTools: ["t"] } } }))
      .ending,
    "denied",
  );
});

test("one rewrite is used, and two that differ deny", async () => {
  assert.equal((await withReplies([{ updatedInput: { n: 2 } }, {}])).output, '{"n":2}');
  assert.equal(
    (await withReplies([{ updatedInput: { n: 2 } }, { updatedInput: { n: 3 } }])).ending,
    "denied",
  );
});

test("after the call, a hook can only change what the model is told", async () => {
  const after = [{ decision: "block", reason: "lint failed" }, { updatedToolOutput: "short" }];
  assert.deepEqual(await withReplies([], { after }), {
    ending: "ok",
    output: "short\n[hook: lint failed]",
  });
});

test("two rewrites that agree are one rewrite", async () => {
  const replies = [{ updatedInput: { a: 1, b: 2 } }, { updatedInput: { b: 2, a: 1 } }];
  assert.equal((await withReplies(replies)).ending, "ok");
});

test("PostToolUse does not fire for a call that has not run", async () => {
  const fired = [];
  async function fire(event) {
    fired.push(event);
    return [];
  }
  await setUp({ tools: [tool("t", { risk: "L3" })], steps: [hookStep(fire)] }).harness.call("t");
  assert.deepEqual(fired, ["PreToolUse"]);
});

test("PostToolUse is told of the input that ran, after a rewrite", async () => {
  const inputs = {};
  async function fire(event, { input }) {
    inputs[event] = input;
    return [{ updatedInput: { n: 2 } }];
  }
  await setUp({ tools: [tool("t")], steps: [hookStep(fire)] }).harness.call("t", { n: 1 });
  assert.deepEqual(inputs, { PreToolUse: { n: 1 }, PostToolUse: { n: 2 } });
});

test("what a hook says before the call reaches the model too", async () => {
  assert.match(
    (await withReplies([{ additionalContext: "prices changed" }])).output,
    /prices changed/,
  );
});
