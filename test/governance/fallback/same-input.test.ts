import assert from "node:assert/strict";
import { test } from "node:test";
import { boom, setUp, tool } from "../../support/harness.ts";

async function wired(step, fields = {}) {
  const pay = tool("pay", { idempotent: true, retries: 0, fallback: "wire", run: boom, ...fields });
  const wire = tool("wire");
  const { output } = await setUp({ tools: [pay, wire], steps: [step] }).harness.call("pay", {
    n: 5,
  });
  return { ran: wire.ran, output };
}
const changing = (change) => (call, next) => next({ ...call, input: { n: change(call) } });

test("a step's change reaches a fallback once", async () => {
  assert.deepEqual((await wired(changing(({ input }) => input.n * 100))).ran, [{ n: 500 }]);
  const onlyPay = changing(({ name, input }) => (name === "pay" ? 3 : input.n));
  assert.deepEqual((await wired(onlyPay)).ran, [{ n: 3 }]);
});

test("a fallback for which a step wants another input does not run", async () => {
  const { ran, output } = await wired(changing(({ name }) => (name === "pay" ? 4 : 2)));
  assert.deepEqual(ran, []);
  assert.match(output, /a step changed its input/);
});

test("a call that is denied after it broke gets no fallback", async () => {
  for (const retries of [0, 1]) {
    let isFrozen = false;
    const policy = () => (isFrozen ? { verdict: "deny", reason: "frozen" } : undefined);
    function run() {
      isFrozen = true;
      boom();
    }
    const { ran, output } = await wired((call, next) => next(call), { policy, run, retries });
    assert.deepEqual(ran, []);
    assert.match(output, /frozen/);
  }
});

test("a fallback with the same schema runs on the value that the first call got", async () => {
  let count = 0;
  const validate = () => ({ value: { key: ++count } });
  const inputSchema = {
    "~standard": { validate, jsonSchema: { input: () => ({ type: "object" }) } },
  };
  const fields = { inputSchema, idempotent: true, retries: 0, fallback: "wire", run: boom };
  const [pay, wire] = [tool("pay", fields), tool("wire", { inputSchema })];
  await setUp({ tools: [pay, wire] }).harness.call("pay");
  assert.deepEqual([pay.ran, wire.ran], [[{ key: 1 }], [{ key: 1 }]]);
});
