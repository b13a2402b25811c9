import assert from "node:assert/strict";
import { test } from "node:test";
import { boom, memoryJournal, setUp, tool } from "../../support/harness.ts";

const json = { type: "object", properties: { amount: { type: "integer" } } };
const standard = (validate) => ({ "~standard": { validate, jsonSchema: { input: () => json } } });

test("the gate checks the JSON Schema, and then the schema's own code runs", async () => {
  const validate = async ({ amount }) =>
    amount === 13
      ? { issues: [{ message: "unlucky", path: [{ key: "amount" }] }] }
      : { value: { cents: amount * 100 } };
  const seen = [];
  const pay = tool("pay", {
    inputSchema: standard(validate),
    policy: (input) => void seen.push(input),
  });
  const { harness } = setUp({ tools: [pay] });
  await harness.call("pay", { amount: "5" });
  assert.deepEqual([seen, pay.ran], [[{ cents: 500 }], [{ cents: 500 }]]);
  assert.match(
    (await harness.call("pay", { amount: 13 })).output,
    /do not fit\. "amount": unlucky\./,
  );
  assert.equal((await harness.session().explain("pay", { amount: 13 })).step, "gate");
  assert.deepEqual(harness.tools.get("pay").inputSchema, json);
});

test("a validate that throws refuses the call", async () => {
  const { harness } = setUp({ tools: [tool("pay", { inputSchema: standard(boom) })] });
  assert.equal((await harness.call("pay")).code, "invalid_arguments");
});

test("what a person approved is what runs in another process, even if a default is random", async () => {
  let count = 0;
  const validate = ({ amount }) => ({
    value: {
      cents: amount * 100,
      key: ++count,
      at: [new Date(count)],
      url: new URL("https://a.example"),
    },
  });
  const [journal, pay] = [
    memoryJournal(),
    tool("pay", { risk: "L3", inputSchema: standard(validate) }),
  ];
  const { callId } = await setUp({ journal, tools: [pay] }).harness.call("pay", { amount: 2 });
  const later = setUp({ journal, tools: [pay] }).harness.session();
  assert.equal(later.pending()[0].input.key, 1);
  await later.approve(callId);
  assert.deepEqual(pay.ran, [
    { cents: 200, key: 1, at: [new Date(1)], url: new URL("https://a.example") },
  ]);
});

test("an output schema's value replaces the result, and a final answer is checked too", async () => {
  const outputSchema = standard(({ amount }) =>
    amount ? { value: { amount } } : { issues: [{ message: "none" }] },
  );
  const script = [{ text: '{"amount": 0}' }, { text: '{"amount": 1}' }];
  const { harness } = setUp({
    script,
    outputSchema,
    tools: [tool("get", { outputSchema, run: (input) => input })],
  });
  assert.equal((await harness.call("get", { amount: 1, password: "x" })).output, '{"amount":1}');
  assert.equal((await harness.call("get")).code, "bad_output");
  assert.equal((await harness.run("go")).text, '{"amount": 1}');
});

test("what is neither kind of schema throws at start-up", () => {
  for (const inputSchema of [
    { "~standard": { validate: boom } },
    { amount: standard(boom) },
    { type: "object", properties: { amount: standard(boom) } },
    { jsonSchema: json },
    new (class Shape {})(),
    () => {},
  ]) {
    assert.throws(
      () => setUp({ tools: [tool("pay", { inputSchema })] }),
      /inputSchema of "pay" is broken/,
    );
  }
});

test("a question shows what a transform hides, and a policy cannot change a URL", async () => {
  const value = ({ amount }) => ({ amount: new RegExp(amount), url: new URL("https://a.example") });
  const pay = tool("pay", {
    risk: "L3",
    inputSchema: standard((input) => ({ value: value(input) })),
    policy: ({ url }) => void url.searchParams.set("to", "b"),
  });
  const session = setUp({ tools: [pay] }).harness.session();
  const { callId } = await session.call("pay", { amount: 75 });
  assert.match(session.pending()[0].preview, /Made from \{"amount":75\}/);
  await session.approve(callId);
  assert.equal(pay.ran[0].url.href, "https://a.example/");
});

test("a changed input that the schema's own code refuses leaves the call waiting", async () => {
  const even = (value) => (value.amount % 2 ? { issues: [{ message: "odd" }] } : { value });
  const pay = tool("pay", { risk: "L3", inputSchema: standard(even) });
  const session = setUp({ tools: [pay] }).harness.session();
  const { callId } = await session.call("pay", { amount: 2 });
  assert.match(
    (await session.approve(callId, { input: { amount: 3 } })).output,
    /odd.*still waits/,
  );
  await session.approve(callId, { input: { amount: 4 } });
  assert.deepEqual(pay.ran, [{ amount: 4 }]);
});

test("a tool that is a class keeps its getters and methods", async () => {
  class Ticket {
    #text = "Hello.";
    name = "ticket";
    risk = "L1";
    inputSchema = standard((value) => ({ value }));
    get database() {
      return boom();
    }
    get untrusted() {
      return true;
    }
    run() {
      return this.#text;
    }
  }
  const { harness, all } = setUp({ tools: [new Ticket()] });
  assert.equal((await harness.call("ticket")).output, "Hello.");
  assert.equal(all("flow_noted")[0].untrusted, "ticket");
});

test("a schema may be a function, as ArkType's are", async () => {
  const inputSchema = Object.setPrototypeOf(
    () => {},
    standard((value) => ({ value })),
  );
  assert.equal(
    (await setUp({ tools: [tool("a", { inputSchema })] }).harness.call("a")).status,
    "ok",
  );
});
