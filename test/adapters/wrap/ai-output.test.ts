import assert from "node:assert/strict";
import { test } from "node:test";
import { answered, fresh, governed } from "./shapes.ts";

const SECRET = "correct-horse-battery";
const rows = Array(50_000).fill("withheld");
const seen = async (pay, options = fresh) =>
  pay.toModelOutput({ output: await pay.execute({}, options) });

test("toModelOutput gets the whole result, masked and with its dates", async () => {
  const toModelOutput = ({ output: { rows, at, key } }) => ({
    type: "json",
    value: [rows.length, at.getUTCFullYear(), key.includes("horse")],
  });
  for (const key of [SECRET, "plain"]) {
    const { pay } = await governed(
      { risk: "L1" },
      { rows, at: new Date(0), key },
      { toModelOutput },
    );
    assert.deepEqual((await seen(pay)).value, [50_000, 1970, false]);
  }
});

test("what toModelOutput returns is masked and cut, in each form", async () => {
  const text = `${SECRET} ${rows}`;
  const forms = { text, json: { text }, content: [{ type: "text", text }] };
  for (const [type, value] of Object.entries(forms)) {
    const { pay } = await governed({ risk: "L1" }, {}, { toModelOutput: () => ({ type, value }) });
    const json = JSON.stringify(await seen(pay));
    assert.ok(json.length < text.length / 2 && !json.includes(SECRET), type);
  }
});

test("a large result that only the journal has is withheld", async () => {
  const toModelOutput = ({ output }) => ({ type: "text", value: `${output.rows.length} rows` });
  const { pay } = await governed({}, { rows }, { toModelOutput });
  await pay.needsApproval({}, fresh);
  const resumed = { toolCallId: "a", messages: answered(true) };
  assert.equal((await seen(pay, resumed)).value, "50000 rows");
  assert.match((await seen(pay, resumed)).value, /^The call succeeded.*cannot be shown\.$/);
});

test("a step that changes a result is not bypassed", async () => {
  const steps = [async (call, next) => ({ ...(await next(call)), output: '{"n":2}' })];
  const toModelOutput = ({ output }) => ({ type: "json", value: output.n });
  const { pay } = await governed({ risk: "L1" }, { n: 1 }, { toModelOutput }, { steps });
  assert.equal((await seen(pay)).value, 2);
});

test("a result with a field named bridle is not taken for a report", async () => {
  const toModelOutput = ({ output }) => ({ type: "text", value: output.bridle });
  const item = { bridle: "leather", message: "withheld" };
  const { pay } = await governed({ risk: "L1" }, item, { toModelOutput });
  assert.equal((await seen(pay)).value, "leather");
});
