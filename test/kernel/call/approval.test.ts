import assert from "node:assert/strict";
import { test } from "node:test";
import { manualClock } from "../../support/clock.ts";
import { calls, setUp, tool } from "../../support/harness.ts";

const risky = (fields) => tool("send", { risk: "L3", ...fields });

test("a call that needs no approval runs, and nobody is asked", async () => {
  const { harness, all } = setUp({ tools: [tool("look")] });
  assert.deepEqual([(await harness.call("look")).status, all("approval_requested")], ["ok", []]);
});

test("with nobody to ask a call waits, and two approvals run it once", async () => {
  const send = risky();
  const { harness, endings, all } = setUp({ tools: [send] });
  const input = { to: "a" };
  const { status, callId } = await harness.call("send", input);
  input.to = "b";
  assert.deepEqual([status, endings(), send.ran], ["waiting", [], []]);
  const both = await Promise.all(
    [1, 2].map(() => harness.session().approve(callId, { by: "staff" })),
  );
  assert.deepEqual([both.map((each) => each.status), send.ran], [["ok", "refused"], [{ to: "a" }]]);
  assert.equal(all("approval_answered")[0].by, "staff");
});

test("a rejection's reason reaches the model", async () => {
  const { harness, requests } = setUp({
    tools: [risky()],
    script: [calls(["send"]), { text: "Sorry." }],
  });
  await harness.run("go");
  const session = harness.session();
  const { code, text } = await session.reject(session.pending()[0].callId, {
    reason: "wrong address",
  });
  assert.deepEqual([code, text], ["rejected", "Sorry."]);
  assert.match(requests[1].messages[2].results[0].output, /wrong address/);
});

test("an approval does not hold for other input", async () => {
  const send = risky();
  let amount = 0;
  const { harness } = setUp({
    tools: [send],
    steps: [(call, next) => next({ ...call, input: { amount: ++amount } })],
  });
  const { callId } = await harness.call("send");
  assert.deepEqual([(await harness.session().approve(callId)).status, send.ran], ["waiting", []]);
  assert.deepEqual(harness.session().pending()[0].input, { amount: 2 });
});

test("a new prompt closes the calls that wait", async () => {
  const { harness, endings } = setUp({
    tools: [risky()],
    script: [calls(["send"], ["send"]), { text: "ok" }],
  });
  await harness.run("go");
  await harness.run("never mind");
  assert.deepEqual([endings(), harness.session().pending()], [["not_run", "not_run"], []]);
});

test("a yes for the session covers that exact command, and no other", async () => {
  const asked = [];
  const ask = async ({ preview }) => ({ approved: asked.push(preview) > 0, forSession: true });
  const { harness } = setUp({ ask, tools: [risky({ access: ({ command }) => ({ command }) })] });
  for (const command of ["make", "make", "make all"]) await harness.call("send", { command });
  await harness.session("other").call("send", { command: "make" });
  assert.deepEqual(asked, ["make", "make all", "make"]);
  assert.equal((await harness.session().explain("send", { command: "make" })).verdict, "allow");
});

test("where nobody ever could approve, the refusal names the setting", async () => {
  const { output } = await setUp({ tools: [risky()] })
    .harness.session("s", { unattended: true })
    .call("send");
  assert.match(output, /add "send" to permissions\.allowTools/);
});

test("an approved call that is still queueing cannot be approved again", async () => {
  const send = risky({ maxConcurrent: 1, run: () => harness.session().pending() });
  const { harness } = setUp({ tools: [send], ask: async () => ({ approved: true }) });
  const results = await Promise.all([1, 2, 3].map(() => harness.call("send")));
  assert.deepEqual(
    results.map(({ output }) => output),
    ["[]", "[]", "[]"],
  );
});

test("a call that was asked about, and not answered, is not approved", async () => {
  const send = risky();
  const twice = async (call, next) => (await next(call)) && next(call);
  const { status } = await setUp({ tools: [send], steps: [twice] }).harness.call("send");
  assert.deepEqual([status, send.ran], ["waiting", []]);
});

test("an approval that was given at time 0 counts", async () => {
  const { harness } = setUp({ tools: [risky()], clock: manualClock() });
  const { callId } = await harness.call("send");
  assert.equal((await harness.session().approve(callId)).status, "ok");
});

test("arguments that the person wrote are approved, unless a step then replaces them", async () => {
  const doubling = (call, next) => next({ ...call, input: { amount: call.input.amount * 2 } });
  for (const [steps, expected] of [
    [[], "ok"],
    [[doubling], "waiting"],
  ]) {
    const { harness } = setUp({ tools: [risky()], steps });
    const { callId } = await harness.call("send", { amount: 80 });
    const { status } = await harness.session().approve(callId, { input: { amount: 5 } });
    assert.equal(status, expected, `steps: [${steps.map(({ name }) => name)}]`);
  }
});

test("a no is final: the person is not asked a second time", async () => {
  const send = risky();
  let questions = 0;
  const ask = async () => ({ approved: ++questions > 1 });
  const { code } = await setUp({ tools: [send], ask }).harness.call("send");
  assert.deepEqual({ questions, code, ran: send.ran }, { questions: 1, code: "rejected", ran: [] });
});

test("an approval holds for the same input with its keys in another order", async () => {
  const inputs = [
    { a: 1, b: 2 },
    { b: 2, a: 1 },
  ];
  const steps = [(call, next) => next({ ...call, input: inputs.shift() })];
  const { harness } = setUp({ tools: [risky()], steps });
  const { callId } = await harness.call("send");
  assert.equal((await harness.session().approve(callId)).status, "ok");
});
