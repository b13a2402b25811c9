import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as idle } from "node:timers/promises";
import { fileJournal } from "../../src/index.ts";
import { manualClock } from "../support/clock.ts";
import { scratch } from "../support/folder.ts";
import { assertWellFormed, calls, memoryJournal, never, setUp, tool } from "../support/harness.ts";

const ending = ({ status, code }) => code ?? status;
const done = { text: "Done." };
const inputSchema = { type: "object", properties: { amount: { type: "integer" } } };
const refundTool = (fields) =>
  tool("refund", {
    risk: "L3",
    inputSchema,
    policy: ({ amount }) => (amount > 80 ? { verdict: "deny", reason: "too much" } : undefined),
    run: ({ amount }) => ({ refunded: amount }),
    ...fields,
  });
const texts = (events) => events.map(({ text }) => text);

test("a call that is kept waiting has one result, and its ending follows as a note", async () => {
  const refunds = (...amounts) => calls(...amounts.map((amount) => ["refund", { amount }]));
  const script = [refunds(1, 2), refunds(3), done, done];
  const { harness, requests, endings } = setUp({ script, tools: [refundTool()] });
  const chat = harness.session();
  await chat.run("Refund it.");
  assert.equal((await chat.run("Any news?", { keepWaiting: true })).reason, "awaiting_approval");
  const [first, third] = chat.pending();
  // The note about the first must not come between the third and its result.
  assert.deepEqual([(await chat.approve(first.callId)).reason, requests.length], [undefined, 2]);
  await chat.approve(third.callId);

  const { messages } = requests.at(-1);
  assertWellFormed(messages);
  assert.match(messages[2].results[0].output, /waits for approval/);
  assert.match(messages.at(-1).text, /was waiting has ended.*"refunded":1/);
  assert.deepEqual(endings(), ["not_run", "ok", "ok"]);
});

test("a changed input is judged, stored beside the proposed one, and told to the model", async () => {
  const [journal, refund] = [memoryJournal(), refundTool()];
  const script = [calls(["refund", { amount: 80 }]), done];
  const { harness, requests } = setUp({ journal, script, tools: [refund] });
  const chat = harness.session();
  await chat.run("Refund it.");
  const [{ callId }] = chat.pending();
  assert.match(
    (await chat.approve(callId, { input: { amont: 4 } })).output,
    /"amount".*still waits/,
  );
  await chat.approve(callId, { by: "staff", input: { amount: "40" } });
  assert.deepEqual(refund.ran, [{ amount: 40 }]);
  assert.match(
    requests[1].messages[2].results[0].output,
    /^\[staff changed the arguments to \{"amount":40\}\]/,
  );
  assert.match(JSON.stringify(journal.rows), /amount\\":80.*"input":\{"amount":40\}/);

  const other = await chat.call("refund", { amount: 1 });
  assert.equal((await chat.approve(other.callId, { input: { amount: 800 } })).code, "denied");
});

test("a changed input that a step rewrites is asked about again", async () => {
  const double = (call, next) => next({ ...call, input: { amount: call.input.amount * 2 } });
  const chat = setUp({ tools: [refundTool()], steps: [double] }).harness.session();
  const { callId } = await chat.call("refund", { amount: 1 });
  assert.equal((await chat.approve(callId, { input: { amount: 5 } })).status, "waiting");
  assert.deepEqual(chat.pending()[0].input, { amount: 10 });
});

test("an approval is not spent on a call that could not start", async () => {
  const [clock, trouble] = [manualClock(), { isDown: false }];
  function policy() {
    if (trouble.isDown) throw new Error("no route to db-7");
  }
  const refund = refundTool({ policy, rateLimit: { calls: 1, perMs: 1000 } });
  const { harness, all } = setUp({ clock, tools: [refund] });
  const chat = harness.session();
  const [a, b] = [
    await chat.call("refund", { amount: 1 }),
    await chat.call("refund", { amount: 2 }),
  ];
  const approve = ({ callId }, input) => chat.approve(callId, { keepWaiting: true, input });

  trouble.isDown = true;
  const { status, output } = await approve(a);
  assert.deepEqual([status, output.includes("db-7")], ["waiting", false]);
  assert.match(all("call_judged").at(-1).reason, /db-7/);
  trouble.isDown = false;
  assert.deepEqual([await approve(a), await approve(b, { amount: 3 })].map(ending), [
    "ok",
    "waiting",
  ]);
  assert.deepEqual(chat.pending()[0].input, { amount: 3 });
  await clock.advance(1000);
  await approve(b);
  assert.deepEqual(refund.ran, [{ amount: 1 }, { amount: 3 }]);
});

test("a caller who is not logged in cannot open a customer's session, even while it loads", async () => {
  const journal = memoryJournal();
  const { harness } = setUp({ journal, tools: [tool("look")] });
  await harness.session("t", { principal: { customer: 31 } }).call("look");
  const wrong = { code: "wrong_principal" };
  assert.throws(() => harness.session("t", { principal: undefined }), wrong);
  assert.throws(() => setUp({ journal }).harness.session("t", { principal: undefined }), wrong);

  const slow = () => setUp({ journal: { ...journal, open: async () => journal.open() } }).harness;
  const [raided, shared] = [slow(), slow()];
  for (const each of [raided, shared]) each.session("t");
  const anonymous = raided.session("t", { principal: undefined });
  await shared.session("t", { principal: { customer: 31 } }).ready;
  await assert.rejects(anonymous.ready, wrong);
});

test("a rate limit has a count for each key", async () => {
  const key = (_, { principal }) => principal.customer;
  const { harness } = setUp({
    tools: [tool("sms", { rateLimit: { calls: 1, perMs: 60_000, key } })],
  });
  const results = [];
  for (const [name, customer] of [
    ["a", 1],
    ["b", 2],
    ["c", 1],
  ]) {
    results.push(ending(await harness.session(name, { principal: { customer } }).call("sms")));
  }
  assert.deepEqual(results, ["ok", "ok", "rate_limited"]);
});

test("a stop may be asynchronous, and a deadline ends the wait for it", async () => {
  const capped = { stop: async () => ({ reason: "budget" }) };
  assert.equal(
    (await setUp({ script: [done], extensions: [capped] }).harness.run("go")).reason,
    "budget",
  );
  const [clock, settings] = [manualClock(), { deadlineMs: 5 }];
  const { harness } = setUp({ clock, settings, script: [done], extensions: [{ stop: never }] });
  assert.equal((await clock.finish(harness.run("go"))).reason, "deadline");
});

test("a policy gets the call's id, and a step can tell that the call is approved", async () => {
  const [ids, seen] = [new Set(), []];
  const steps = [(call, next) => seen.push(call.approved) && next(call)];
  const tools = [refundTool({ policy: (_, { callId }) => void ids.add(callId) })];
  const chat = setUp({ tools, steps }).harness.session();
  const { callId } = await chat.call("refund");
  await chat.approve(callId);
  assert.deepEqual([[...ids], seen], [[callId], [false, true]]);
});

test("the same id never runs twice: at once, while it waits, or after a restart", async () => {
  const [journal, refund] = [memoryJournal(), refundTool()];
  const open = () => setUp({ journal, tools: [refund] }).harness.session();
  const call = (chat, amount = 5) =>
    chat.call("refund", { amount }, { by: "client", id: "toolu-9" });
  const chat = open();
  assert.deepEqual((await Promise.all([call(chat), call(chat)])).map(ending), [
    "waiting",
    "waiting",
  ]);
  assert.deepEqual((await chat.approve("toolu-9")).value, { refunded: 5 });
  assert.deepEqual([(await call(open())).value, refund.ran.length], [{ refunded: 5 }, 1]);
  assert.equal((await call(open(), 6)).code, "malformed_call");
  assert.match((await open().call("refund")).callId, /-1$/);
});

test("the same id runs once when a session and its sub-agent use it together", async () => {
  const lookUp = tool("look_up");
  const { harness } = setUp({ tools: [lookUp] });
  const chats = [harness.session("main"), harness.session("child", { parent: "main" })];
  const results = await Promise.all(chats.map((chat) => chat.call("look_up", {}, { id: "x" })));
  assert.deepEqual([results.map(ending), lookUp.ran.length], [["ok", "ok"], 1]);
});

test("a read with its own id does not run again after a power cut", async () => {
  const stored = [];
  let synced = [];
  let atStart = null;
  const journal = {
    open: () => [],
    append: (_, event) => void stored.push(event),
    sync() {
      synced = [...stored];
    },
  };
  const take = tool("take_next", {
    run() {
      atStart ??= synced;
    },
  });
  const call = (each) =>
    setUp({ journal: each, tools: [take] }).harness.call("take_next", {}, { id: "x" });
  await call(journal);
  const again = await call({ open: () => atStart, append() {} });
  assert.deepEqual([again.code, take.ran.length], ["outcome_unknown", 1]);
});

test("a sub-agent that repeats an id after a crash is told that the outcome is unknown", async () => {
  const [journal, pay] = [memoryJournal(), tool("pay", { risk: "L2", run: never })];
  function call() {
    const { harness } = setUp({ journal, tools: [pay], clock: manualClock() });
    harness.session("main");
    return harness.session("child", { parent: "main" }).call("pay", {}, { id: "x" });
  }
  call();
  await idle();
  assert.deepEqual([(await call()).code, pay.ran.length], ["outcome_unknown", 1]);
});

test("onEvent hears one action of one session, and mistakes in using a session get a notice", async () => {
  const journal = { open: async () => [], append() {} };
  const { harness, all } = setUp({ journal, script: [done, done] });
  const heard = [];
  harness.session("a", { roll: "x" }).pending();
  await Promise.all([
    harness
      .session("a")
      .run("Hi", { onEvent: ({ session, type }) => heard.push(`${session} ${type}`) }),
    harness.session("b").run("Hi", { keepWating: true }),
  ]);
  await harness.session("a").run("Again");
  assert.deepEqual(
    heard.filter((each) => / (run|turn)_/.test(each)),
    ["a run_started", "a turn_started", "a turn_finished", "a run_finished"],
  );
  assert.match(
    texts(all("notice")).join("\n"),
    /"roll".*"role".*before the journal was read.*"keepWating".*"keepWaiting"/s,
  );
});

test("a harness lists what waits and what a crash left, in sessions that it has not opened", async (t) => {
  const { dir, put, get } = scratch(t);
  const tools = [refundTool(), tool("hang", { risk: "L2", run: never })];
  const start = () => setUp({ clock: manualClock(), tools, journal: fileJournal(dir) }).harness;
  const first = start();
  await first.session("waits").call("refund", { amount: 1 });
  await first.session("ended").call("refund", { amount: 800 });
  void first.session("busy").call("hang");
  await idle();
  put("crashed.jsonl", get("busy.jsonl"));

  const second = start();
  await second.session("mine").call("refund", { amount: 2 });
  assert.deepEqual(
    (await second.pending()).map(({ session }) => session),
    ["mine", "waits"],
  );
  assert.deepEqual(await second.unfinished(), ["crashed"]);
  assert.throws(() => second.session("busy"), { code: "session_busy" });
});

const picture = (word) => ({ mimeType: "image/png", data: btoa(word) });

test("pictures reach the model and outlast a restart, and their bytes stay out of the log", async () => {
  const journal = memoryJournal();
  function run(_, { attach }) {
    attach(picture("a scan"));
    attach({ mimeType: "image/tiff", data: "AAAA" });
    return "Scanned.";
  }
  const options = {
    journal,
    tools: [tool("scan", { run })],
    script: [calls(["scan"]), done, done],
  };
  await setUp(options).harness.run("Look", { media: [picture("a photo")] });
  const { harness, requests } = setUp(options);
  await harness.run("And?");
  const [prompt, , { results }] = requests[0].messages;
  assert.deepEqual([prompt.media, results[0].media], [[picture("a photo")], [picture("a scan")]]);
  assert.match(results[0].output, /Left out, because its type.*image\/tiff/);
  assert.doesNotMatch(JSON.stringify(journal.shown), new RegExp(btoa("a scan")));
  assert.match(
    (await harness.run("?", { media: [{ ...picture("a"), data: "data:x" }] })).detail,
    /base64/,
  );
});

test("pictures count towards the window, and are the first thing that compaction drops", async () => {
  const run = (_, { attach }) =>
    void attach(picture("shot")) ?? "A long enough line of text to be worth keeping.";
  const shots = [1, 2, 3, 4, 5].map((n) => calls(["shot", { n }]));
  const { harness, requests, all } = setUp({
    tools: [tool("shot", { run })],
    script: [...shots, done],
    settings: { contextWindow: 8_000 },
  });
  await harness.run("go");
  assert.equal(all("compacted")[0].mediaOnly, true);
  const results = requests.at(-1).messages.flatMap(({ results = [] }) => results);
  assert.match(results[0].output, /worth keeping\.\n\[Left out, to save room: image\/png\]/);
  assert.equal(results.at(-1).media.length, 1);
});

test("a second yes to one question does not answer the question that follows it", async () => {
  const amounts = [10, 70, 70];
  const steps = [(call, next) => next({ ...call, input: { amount: amounts.shift() } })];
  const session = setUp({ tools: [refundTool()], steps }).harness.session("s");
  const { callId } = await session.call("refund", { amount: 1 });

  const [first, second] = await Promise.all([session.approve(callId), session.approve(callId)]);
  assert.deepEqual([first.status, second.status], ["waiting", "refused"]);
  assert.match(second.output, /now waits with another input/);
  assert.deepEqual(session.pending()[0].input, { amount: 70 });
  assert.deepEqual((await session.approve(callId)).value, { refunded: 70 });
});

test("a step that tries again cannot run a call that a person has rejected", async () => {
  const verdicts = [{ verdict: "ask", reason: "large" }];
  const tools = [refundTool({ risk: "L2", policy: () => verdicts.shift() })];
  const steps = [(call, next) => next(call).then(() => next(call))];
  const { harness } = setUp({ tools, steps, ask: async () => ({ approved: false }) });
  assert.equal(ending(await harness.session("s").call("refund", { amount: 1 })), "rejected");
});
