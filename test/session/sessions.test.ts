import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { boom, calls, memoryJournal, setUp, tool } from "../support/harness.ts";

test("a session does not silently act for another parent or principal than it was asked to", () => {
  const { harness, all } = setUp();
  for (const name of ["ann", "bob"]) harness.session(name, { principal: { name } });
  harness.session("helper", { parent: "ann", principal: { name: "ann" } });
  assert.throws(() => harness.session("helper", { parent: "bob" }), /another parent/);
  const mixed = { parent: "ann", principal: { name: "bob" } };
  assert.throws(() => harness.session("other", mixed), { code: "wrong_principal" });
  harness.session("ann", { unattended: true });
  assert.match(all("notice")[0].text, /"unattended" is ignored/);
});

test("a mode that was set last thing is stored, and a sub-agent cannot set its parent's", async () => {
  const { harness } = setUp({ journal: memoryJournal(), tools: [tool("a")] });
  await harness.call("a");
  harness.session().mode = "plan";
  await harness.close();
  assert.equal(harness.session().mode, "plan");
  const helper = harness.session("helper", { parent: "default" });
  assert.throws(() => Object.assign(helper, { mode: "auto" }), /parent's mode/);
});

test("a rule that names no tool gets one notice, unless that is allowed", () => {
  const permissions = { denyTools: ["refnud", "late", "find_tools"], untrusted: ["ref*"] };
  const options = { tools: [tool("refund")], settings: { permissions } };
  const noticesOf = ({ harness, all }) => {
    harness.tools.register(tool("late"));
    for (const name of ["a", "b"]) harness.session(name);
    return all("notice").map(({ text }) => text);
  };
  const notice =
    'The rule "refnud" in permissions.denyTools matches no tool here. Did you mean "refund"?';
  assert.deepEqual(noticesOf(setUp(options)), [notice]);
  assert.deepEqual(noticesOf(setUp({ ...options, allowIdleRules: true })), []);
});

test("a changed input that comes to wait again is shown masked, with nothing invisible", async () => {
  const pay = tool("pay", { risk: "L3", policy: ({ note }) => note && boom() });
  const session = setUp({ tools: [pay], secrets: ["made-up-secret"] }).harness.session();
  const { callId } = await session.call("pay");
  await session.approve(callId, { input: { note: "made-up-secret\u202e" }, keepWaiting: true });
  assert.match(session.pending()[0].preview, /"\[masked\]\\u202e"/);
});

test("a mode that is set before the journal is read is stored, and one set after a close is not", async () => {
  const memory = memoryJournal();
  const { harness } = setUp({
    journal: { ...memory, open: async () => memory.open() },
    tools: [tool("a")],
  });
  await harness.call("a");
  await harness.close();
  const session = harness.session();
  session.mode = "plan";
  await session.close();
  session.mode = "careful";
  await harness.session().ready;
  assert.equal(harness.session().mode, "plan");
  assert.equal(memory.rows.filter(({ type }) => type === "mode_set").length, 1);
});

test("a run that is aborted in the queue does not let the next one start early", async () => {
  const ending = new AbortController();
  const slow = tool("slow", { run: () => once(ending.signal, "abort").then(() => "done") });
  const script = [calls(["slow"]), { text: "one" }, { text: "two" }];
  const { harness, requests } = setUp({ tools: [slow], script });
  const session = harness.session();
  const first = session.run("first");
  const aborted = session.run("second", { signal: AbortSignal.abort() });
  const last = session.run("third");
  await aborted;
  await new Promise(setImmediate);
  const asked = requests.length;
  ending.abort();
  assert.deepEqual([asked, (await first).text, (await last).text], [1, "one", "two"]);
});
