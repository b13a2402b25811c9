// The wrappers, driven by hand in each library's shape.
// `npm run check -- interop` runs the real loops.
import assert from "node:assert/strict";
import { test } from "node:test";
import { governAgentsTools } from "../../../src/adapters/wrap/agents.ts";
import { governAiTools } from "../../../src/adapters/wrap/ai.ts";
import { createHarness } from "../../../src/core.ts";
import { answered, fresh, governed } from "./shapes.ts";

test("asking whether a call needs approval runs nothing", async () => {
  const { pay, ran } = await governed({ risk: "L1" });
  assert.deepEqual([await pay.needsApproval({}, fresh), ran], [false, []]);
});

test("an approval runs the call that was asked about, once, and no other", async () => {
  const { pay, ran } = await governed({});
  assert.equal(await pay.needsApproval({ n: 1 }, fresh), true);
  const resumed = { toolCallId: "a", messages: answered(true) };
  assert.equal((await pay.execute({ n: 9 }, resumed)).code, "rejected");
  assert.equal(await pay.execute({ n: 1 }, resumed), "Paid.");
  assert.equal(await pay.execute({ n: 1 }, resumed), "Paid.");
  assert.deepEqual(ran, [{ n: 1 }]);
});

test("a waiting call does not run unless the library holds an approval", async () => {
  const { pay, ran } = await governed({});
  await pay.needsApproval({}, fresh);
  assert.deepEqual([(await pay.execute({}, fresh)).code, ran], ["rejected", []]);
});

test("a rejection in the messages closes the call", async () => {
  const { pay, toolsFor, session } = await governed({});
  await pay.needsApproval({}, fresh);
  assert.equal(session.pending().length, 1);
  await toolsFor(session, answered(false));
  assert.deepEqual(session.pending(), []);
});

test("an approval outside the loop leaves the call waiting, and says why", async () => {
  const { pay, session, ran } = await governed({});
  await pay.needsApproval({}, fresh);
  const { status, output } = await session.approve(session.pending()[0].callId, {
    input: { n: 9 },
  });
  assert.match(output, /own library's loop/);
  assert.deepEqual([status, ran, session.pending().length], ["waiting", [], 1]);
  await pay.execute({}, { toolCallId: "a", messages: answered(true) });
  assert.deepEqual(ran, [{}]);
});

test("calls that share a provider's id each run, even at once", async () => {
  const { pay, ran } = await governed({ risk: "L1" });
  await Promise.all([pay.execute({}, fresh), pay.execute({}, fresh)]);
  await pay.execute({}, fresh);
  assert.equal(ran.length, 3);
});

test("a result is masked, and JSON that was cut comes as a report", async () => {
  const resultOf = async (value) => (await governed({ risk: "L1" }, value)).pay.execute({}, fresh);
  const masked = await resultOf({ n: 1, key: "correct-horse-battery" });
  assert.equal(masked.n, 1);
  assert.doesNotMatch(masked.key, /horse/);
  assert.equal((await resultOf({ text: "long ".repeat(100_000) })).bridle, "ok");
});

test("only the user's own messages vouch", async () => {
  const { pay, toolsFor, session } = await governed({
    risk: "L2",
    untrusted: true,
    sends: ({ to }) => [to],
  });
  await pay.execute({ to: "first@shop.example" }, fresh);
  await toolsFor(session, [
    { role: "user", content: [{ type: "text", text: "Pay bob@shop.example." }] },
    { role: "assistant", content: "Pay eve@elsewhere.example." },
  ]);
  assert.equal(await pay.needsApproval({ to: "bob@shop.example" }, fresh), false);
  assert.equal(await pay.needsApproval({ to: "eve@elsewhere.example" }, fresh), true);
});

test("OpenAI Agents' context decides a waiting call", async () => {
  const harness = createHarness();
  const built = {
    name: "pay",
    parameters: { type: "object" },
    invoke: async (_, text, { toolCall }) => `${toolCall.callId} paid ${text}`,
    needsApproval: async () => false,
    isEnabled: async () => true,
  };
  const [pay] = await governAgentsTools(harness, [built], {})(harness.session());
  const answers = {};
  const context = { isToolApproved: ({ callId }) => answers[callId] };
  for (const id of ["a:1", "b:2"]) assert.equal(await pay.needsApproval(context, {}, id), true);
  Object.assign(answers, { "a:1": true, "b:2": false });
  assert.equal(await pay.invoke(context, "{ }", { toolCall: { callId: "a:1" } }), "a:1 paid {}");
  await pay.isEnabled(context);
  assert.deepEqual(await harness.pending(), []);
});

test("a mistake in the tools or the facts throws at start-up", () => {
  const pay = { inputSchema: {}, execute() {} };
  const start =
    (facts, tools = { pay }) =>
    () =>
      governAiTools(createHarness(), tools, facts);
  assert.throws(start({ pai: {} }), /"pai", which is no tool. Did you mean "pay"/);
  assert.throws(start({ pay: { send: () => [] } }), /Did you mean "sends"/);
  assert.throws(start({ pay: { polcy() {} } }), /Did you mean "policy"/);
  assert.throws(start({ pay: { sends: ["to"] } }), /"sends" must be a function/);
  assert.throws(start({ pay: { untrused: true } }), /Did you mean "untrusted"/);
  assert.throws(start({}, { pay: { inputSchema: {} } }), /no execute/);
  const shell = { ...pay, type: "provider", outputSchema: {} };
  assert.throws(start({}, { shell }), /provider fixes the form of its result/);
  assert.throws(() => governAgentsTools(createHarness(), [{ name: "web" }], {}), /no invoke/);
});

test("after an approval, a string that looks like a number stays that string", async () => {
  const { pay } = await governed({}, "9400111899223197428490");
  await pay.needsApproval({}, fresh);
  const resumed = { toolCallId: "a", messages: answered(true) };
  assert.equal(await pay.execute({}, resumed), "9400111899223197428490");
});
