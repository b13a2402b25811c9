import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as idle } from "node:timers/promises";
import { boom, calls, setUp, tool } from "../../support/harness.ts";

/** A journal as a database would be: slow, and sometimes full. */
function database() {
  const db = { rows: [], isFull: false, open: async () => [...db.rows] };
  db.append = async (_, event, exact) => {
    await idle();
    if (db.isFull) boom();
    db.rows.push(exact ?? event);
  };
  return db;
}

test("the start of a call is stored before its tool runs, with what recovery needs", async () => {
  const journal = database();
  const pay = tool("pay", { risk: "L2", run: () => journal.rows.at(-1) });
  const { type, risk, idempotent } = JSON.parse(
    (await setUp({ journal, tools: [pay] }).harness.call("pay")).output,
  );
  assert.deepEqual([type, risk, idempotent], ["call_started", "L2", false]);
});

test("if that cannot be stored a write does not run, though a read does", async () => {
  const [journal, pay] = [database(), tool("pay", { risk: "L2" })];
  const { harness } = setUp({ journal, tools: [pay, tool("look")] });
  journal.isFull = true;
  assert.deepEqual([(await harness.call("pay")).code, pay.ran], ["not_run", []]);
  assert.equal((await harness.call("look")).status, "ok");
});

test("once there is room again, the journal has no gap", async () => {
  const journal = database();
  const { harness, events } = setUp({ journal, tools: [tool("pay", { risk: "L2" })] });
  journal.isFull = true;
  await harness.call("pay");
  journal.isFull = false;
  assert.equal((await harness.call("pay")).status, "ok");
  assert.deepEqual(
    journal.rows,
    events.filter(({ type }) => type !== "notice"),
  );
});

test("a service can wait for staff across a restart, for the same customer", async () => {
  const [journal, script] = [database(), [calls(["pay"]), { text: "Paid." }]];
  const tools = [tool("pay", { risk: "L3", run: (_, { principal }) => principal })];
  await setUp({ journal, tools, script })
    .harness.session("t", { principal: { customer: 31 } })
    .run("go");
  const later = setUp({ journal, tools, script }).harness.session("t");
  await later.ready;
  const { output, text } = await later.approve(later.pending()[0].callId, { by: "staff" });
  assert.deepEqual([output, text], ['{"customer":31}', "Paid."]);
  await assert.rejects(
    setUp({ journal }).harness.session("t", { principal: { customer: 7 } }).ready,
    /another principal/,
  );
});

test("a session keeps its role across a restart", async () => {
  const [journal, tools] = [database(), [tool("pay", { risk: "L2" })]];
  await setUp({ journal, tools }).harness.session("t", { role: "reviewer" }).call("pay");
  assert.equal((await setUp({ journal, tools }).harness.session("t").call("pay")).code, "denied");
});

test("closing waits for a call that is under way", async () => {
  const journal = database();
  const { harness } = setUp({
    journal,
    tools: [tool("pay", { risk: "L2", run: () => idle("paid") })],
  });
  void harness.call("pay");
  await harness.close();
  assert.equal(journal.rows.at(-1).output, "paid");
});

test("a call that had started is never recorded as one that did not run", async () => {
  const journal = database();
  await setUp({ journal, tools: [tool("deploy", { risk: "L2", idempotent: true })] }).harness.call(
    "deploy",
  );
  journal.rows.pop();
  const { harness, endings } = setUp({ journal });
  await harness.session().recover();
  assert.deepEqual(endings(), ["outcome_unknown"]);
});

test("with keepWaiting, an approval is not spent while the journal is down", async () => {
  const journal = database();
  let paid = 0;
  const pay = tool("pay", { risk: "L3", run: () => ++paid });
  const chat = setUp({ journal, tools: [pay] }).harness.session();
  const { callId } = await chat.call("pay", {}, { by: "client" });
  journal.isFull = true;
  const early = await chat.approve(callId, { keepWaiting: true });
  assert.deepEqual([early.status, Boolean(early.unstored), paid], ["waiting", true, 0]);
  journal.isFull = false;
  assert.deepEqual([(await chat.approve(callId)).status, paid], ["ok", 1]);
});
