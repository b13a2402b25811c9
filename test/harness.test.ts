import assert from "node:assert/strict";
import { test } from "node:test";
import { createHarness, scriptedModel } from "../src/index.ts";
import { boom, calls, setUp, tool } from "./support/harness.ts";

test("a programmer's mistake throws at start-up, and names the thing", () => {
  const mistakes = [
    [{ tools: [tool("a", { inputSchema: { type: "text" } })] }, /inputSchema of "a" is broken/],
    [{ tools: [tool("a", { outputSchema: { minimum: "1" } })] }, /outputSchema of "a" is broken/],
    [{ tools: [tool("a", { risk: "l2" })] }, /Did you mean "L2"/],
    [{ tools: [tool("a", { fallback: "bakup" }), tool("backup")] }, /Did you mean "backup"/],
    [{ settings: { permissions: { denyTool: [] } } }, /Did you mean "denyTools"/],
    [
      { settings: { permissions: { commands: { deny: ["curl * | sh"] } } } },
      /not one simple command/,
    ],
    [{ outputSchema: { type: "text" } }, /output schema is broken/],
    [{ settings: { role: "reviwer" } }, /Did you mean "reviewer"/],
  ];
  for (const [options, message] of mistakes) assert.throws(() => createHarness(options), message);
});

test("a call gives its id, status and output, and frozen events", async () => {
  const { harness, events } = setUp({ tools: [tool("a", { run: (_, { callId }) => callId })] });
  const result = await harness.call("a", { list: [1] });
  assert.deepEqual(result, { callId: result.output, status: "ok", output: result.callId });
  const types = [
    "session_started",
    "call_proposed",
    "call_judged",
    "call_started",
    "call_finished",
  ];
  assert.deepEqual(
    events.map(({ type }) => type),
    types,
  );
  assert.ok(events.every(Object.isFrozen) && Object.isFrozen(events[2].repairs));
});

test("sessions have their own principal, history and call ids, and share limits", async () => {
  const who = tool("who", {
    rateLimit: { calls: 2, perMs: 1e6 },
    run: (_, { principal }) => principal,
  });
  const { harness, all, requests } = setUp({
    tools: [who],
    script: [calls(["who"]), { text: "ok" }],
  });
  await Promise.all(
    [1, 2].map((id) => harness.session(`s${id}`, { principal: { id } }).run(`I am ${id}`)),
  );
  const [first, second] = all("call_finished");
  assert.deepEqual([first.output, second.output], ['{"id":1}', '{"id":2}']);
  assert.notEqual(first.callId, second.callId);
  assert.equal(requests.at(-1).messages.length, 3);
  assert.equal((await harness.call("who")).code, "rate_limited");
  assert.throws(() => harness.session("s1", { principal: { id: 2 } }), /another principal/);
});

test("what an added step rewrites passes the gate and the rules again", async () => {
  const inputSchema = { properties: { n: { type: "integer" } } };
  const a = tool("a", {
    inputSchema,
    policy: ({ n }) => (n > 9 ? { verdict: "deny", reason: "big" } : undefined),
  });
  for (const [n, code] of [
    ["x", "invalid_arguments"],
    [10, "denied"],
    [2, undefined],
  ]) {
    const steps = [(call, next) => next({ ...call, input: { n } })];
    assert.equal((await createHarness({ tools: [a], steps }).call("a", { n: 1 })).code, code);
  }
  assert.deepEqual(a.ran, [{ n: 2 }]);
});

test("a step that breaks refuses the call, or owns up that it ran", async () => {
  const a = tool("a");
  assert.equal((await createHarness({ tools: [a], steps: [boom] }).call("a")).code, "denied");
  assert.deepEqual(a.ran, []);
  const after = (call, next) => next(call).then(boom);
  assert.equal((await createHarness({ tools: [a], steps: [after] }).call("a")).code, "exception");
});

test("a step that names another tool, or garbles its verdict, denies the call", async () => {
  const [a, b] = [tool("a", { risk: "L3" }), tool("b")];
  const wrongs = [
    [{ name: "b" }, /another tool/],
    [{ verdict: "ask" }, /a verdict is/],
    [{ verdict: { step: "mine", verdict: "Deny", reason: "no" } }, /a verdict is/],
    [{ verdict: null }, /a verdict is/],
  ];
  for (const [change, message] of wrongs) {
    const steps = [(call, next) => next({ ...call, ...change })];
    const { code, output } = await createHarness({ tools: [a, b], steps }).call("a");
    assert.equal(code, "denied");
    assert.match(output, message);
  }
  assert.deepEqual([a.ran, b.ran], [[], []]);
});

test("a step can tighten an earlier step's verdict, and cannot loosen or lose it", async () => {
  const says = (verdict) => (call, next) =>
    next({ ...call, verdict: { step: "mine", verdict, reason: "I say so" } });
  const forgets = ({ input }, next) => next({ input });
  for (const [steps, status] of [
    [[says("allow"), says("ask")], "waiting"],
    [[says("ask"), says("allow")], "waiting"],
    [[says("deny"), says("ask")], "refused"],
    [[says("deny"), forgets], "refused"],
    [[forgets], "ok"],
  ]) {
    assert.equal((await createHarness({ tools: [tool("a")], steps }).call("a")).status, status);
  }
});

test("a step cannot rename a call in place", async () => {
  const steps = [(call, next) => next(Object.assign(call, { name: "b" }))];
  const harness = createHarness({ tools: [tool("a"), tool("b")], steps });
  assert.match((await harness.call("a")).output, /another tool/);
});

test("changing the list of tools on offer changes nothing, and an extension's own may grow", async () => {
  const plain = createHarness({ tools: [tool("a")] });
  plain.offered().pop();
  assert.equal(plain.offered().length, 1);
  const own = [];
  const grow = tool("grow", { run: () => own.push(tool("b", { description: "x".repeat(4e4) })) });
  const harness = createHarness({
    tools: [grow],
    model: scriptedModel([{ calls: [{ name: "grow" }] }, { text: "Done." }]),
    extensions: [{ offer: () => own }],
    settings: { tokenBudget: 3_000 },
  });
  assert.equal((await harness.run("go")).reason, "budget");
});

test("a step cannot change a call's tool or proposer", async () => {
  const a = tool("a", { risk: "L3" });
  const steps = [(call, next) => next({ ...call, tool: { ...a, risk: "L1" }, by: "fallback" })];
  assert.equal((await createHarness({ tools: [a], steps }).call("a")).status, "waiting");
});

test("a pattern that would run for ever costs a refusal", async () => {
  const inputSchema = { properties: { s: { pattern: "^(a+)+$" } } };
  const result = await createHarness({ tools: [tool("a", { inputSchema })] }).call("a", {
    s: `${"a".repeat(60)}!`,
  });
  assert.match(result.output, /more than 1000 ms/);
});

test("a misspelt guard on a tool is not a guard switched off", async () => {
  assert.throws(
    () => createHarness({ tools: [tool("a", { timeout: 5 })] }),
    /Did you mean "timeoutMs"/,
  );
  const harness = createHarness({
    tools: [tool("a", { access: () => ({ write: [".git"] }) }), tool("b", { verify: () => false })],
  });
  assert.deepEqual(
    [(await harness.call("a")).code, (await harness.call("b")).code],
    ["denied", "bad_output"],
  );
});
