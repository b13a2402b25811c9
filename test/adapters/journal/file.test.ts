import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { builtinTools, fileJournal } from "../../../src/index.ts";
import { scratch } from "../../support/folder.ts";
import { assertWellFormed, boom, calls, setUp, tool } from "../../support/harness.ts";
import { seeded } from "../../support/random.ts";

const open = (folder, options) => {
  const made = setUp({ journal: fileJournal(folder.dir), ...options });
  return { ...made, session: made.harness.session("s") };
};

async function recorded(t) {
  const folder = scratch(t);
  const { session } = open(folder, { tools: [tool("a")] });
  await session.call("a", { n: 1 });
  await session.close();
  return folder;
}

test("a journal is private, versioned, and has one writer", async (t) => {
  const folder = await recorded(t);
  assert.equal(fs.statSync(folder.path("s.jsonl")).mode & 0o777, 0o600);
  assert.equal(JSON.parse(folder.get("s.jsonl").split("\n")[0]).version, 2);
  const { session } = open(folder);
  assert.throws(() => open(folder), /is in use/);
  await session.close();
  await open(folder).session.close();
  for (const name of ["../x", "x".repeat(65)])
    assert.throws(() => fileJournal(folder.dir).open(name), /cannot be the name/);
});

test("damage is reported with its line, and the file is left as it is", async (t) => {
  const folder = await recorded(t);
  const good = folder.get("s.jsonl");
  const harms = [
    [good.replace('"call_judged"', "oops"), /damaged at line 3/],
    [good.replace('"by":"user"', '"by":"model"'), /line 3 does not follow from line 2/],
    [good.split("\n").toSpliced(2, 1).join("\n"), /line 3 does not follow/],
    [good.replace('"version":2', '"version":3'), /newer Bridle/],
  ];
  for (const [text, message] of harms) {
    folder.put("s.jsonl", text);
    assert.throws(() => open(folder), message);
    assert.equal(folder.get("s.jsonl"), text);
  }
});

test("a secret is masked in the journal, and exact when the call runs after a restart", async (t) => {
  const [folder, send] = [scratch(t), tool("send", { risk: "L3" })];
  const options = { tools: [send], secrets: ["hunter2hunter2"] };
  const first = open(folder, options).session;
  const { callId } = await first.call("send", { key: "hunter2hunter2" });
  await first.close();
  await open(folder, options).session.approve(callId);
  assert.deepEqual(send.ran, [{ key: "hunter2hunter2" }]);
  assert.doesNotMatch(folder.get("s.jsonl"), /hunter2/);
});

test("cut at any record or inside one, a session resumes well-formed and repeats no effect", async (t) => {
  const effects = [];
  const effect = (_, { callId }) => effects.push(callId);
  const tools = [
    tool("look", { idempotent: true }),
    tool("pay", { risk: "L2", run: effect }),
    tool("send", { risk: "L3", run: effect }),
    tool("live", { idempotent: true, retries: 0, fallback: "pay", run: boom }),
  ];
  const script = [
    calls(["look"], ["pay"], ["send"], ["nope"]),
    {},
    calls(["live"], ["look", { n: "é🍋" }]),
    { text: "Done." },
    { text: "Again." },
  ];
  async function carryOn(session) {
    await session.recover();
    if (session.usage.turns === 0 && !session.unfinished) await session.run("go");
    while (session.unfinished)
      await (session.pending()[0]
        ? session.approve(session.pending()[0].callId)
        : session.resume());
  }
  const source = scratch(t);
  await carryOn(open(source, { tools, script }).session);
  const whole = fs.readFileSync(source.path("s.jsonl"));
  const random = seeded(5);
  const ends = [...whole.keys()].filter((index) => whole[index] === 0x0a);
  assert.ok(ends.length > 30);

  for (const cut of ends.flatMap((end) => [end + 1, end, end - 1 - random.below(80)])) {
    const folder = scratch(t, { "s.jsonl": whole.subarray(0, cut) });
    const kept = whole.subarray(0, whole.lastIndexOf(0x0a, cut) + 1).toString();
    effects.length = 0;
    const { session, requests } = open(folder, { tools, script });
    await carryOn(session);
    assert.equal((await session.run("more")).text, "Again.");
    await session.close();

    for (const { messages } of requests) assertWellFormed(messages);
    assert.ok(folder.get("s.jsonl").startsWith(kept));
    const records = folder
      .get("s.jsonl")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const starts = (name) =>
      records.filter((each) => each.type === "call_started" && each.tool === name).length;
    assert.ok(starts("pay") <= 2 && starts("send") === 1, `cut at ${cut}`);
    for (const id of effects)
      assert.ok(!kept.includes(`"call_started","callId":"${id}"`), `cut at ${cut}`);
    await open(folder).session.close();
  }
});

test("a version 1 journal opens, whole", async (t) => {
  const folder = scratch(t);
  fs.cpSync(new URL("../../fixtures/journal-v1", import.meta.url), folder.dir, { recursive: true });
  const send = tool("send", { risk: "L3" });
  const script = [{}, {}, {}, {}, { text: "Sent." }];
  const { session, requests } = open(folder, { tools: [send, ...builtinTools()], script });
  assert.deepEqual([session.usage.turns, session.pending().length], [4, 1]);
  assert.equal((await session.approve(session.pending()[0].callId)).text, "Sent.");
  assert.deepEqual(send.ran, [{ key: "not-a-real-secret" }]);
  assertWellFormed(requests[0].messages);
  assert.match(JSON.stringify(requests[0].messages), /First task.*Summary of.*Second task/);
  assert.equal((await session.explain("run_command", { command: "true" })).step, "approval");
});

test("a write waits for its sync without blocking, and does not run if the sync fails", async (t) => {
  const [folder, pay] = [scratch(t), tool("pay", { risk: "L2" })];
  const { session } = open(folder, { tools: [pay] });
  const syncing = new Promise((resolve) => {
    t.mock.method(fs, "fdatasync", (_, done) => resolve(done), { times: 1 });
  });
  const result = session.call("pay");
  const done = await syncing;
  assert.match(folder.get("s.jsonl"), /call_started/);
  done(new Error("the disk failed"));
  assert.deepEqual([(await result).code, pay.ran], ["not_run", []]);
});

test("what is appended during a sync gets a sync of its own, even if the session closes", async (t) => {
  const journal = fileJournal(scratch(t).dir);
  const note = () => journal.append("s", { type: "note_added", text: "x" });
  const { fdatasync } = fs;
  const { mock } = t.mock.method(fs, "fdatasync");
  mock.mockImplementationOnce((...args) => note() ?? fdatasync(...args));
  journal.open("s");
  note();
  await journal.sync("s");
  await Promise.all([journal.sync("s"), journal.close("s")]);
  assert.equal(mock.callCount(), 2);
});

test("sessions that are opened in one loop let the event loop turn between their starts", async (t) => {
  const folder = scratch(t);
  const { harness } = setUp({ journal: fileJournal(folder.dir), tools: [tool("a")] });
  let proposed = 0;
  harness.on("call_proposed", () => proposed++);
  const firstTurn = new Promise((resolve) => setImmediate(() => resolve(proposed)));
  const calls = Array.from({ length: 70 }, (_, n) => harness.session(`s${n}`).call("a"));
  assert.equal(await firstTurn, 20);
  const statuses = (await Promise.all(calls)).map(({ status }) => status);
  assert.deepEqual(statuses, Array(70).fill("ok"));
  await harness.close();
});

test("a session that has lost its private folder does not hide the others' waiting calls", async (t) => {
  const folder = scratch(t);
  const options = { secrets: ["made-up-secret"], tools: [tool("pay", { risk: "L3" })] };
  const { harness } = setUp({ journal: fileJournal(folder.dir), ...options });
  for (const name of ["a", "b"]) await harness.session(name).call("pay", { key: "made-up-secret" });
  await harness.close();
  fs.rmSync(folder.path("a.private"), { recursive: true });
  const waiting = await harness.pending();
  assert.deepEqual(
    waiting.map(({ session }) => session),
    ["b"],
  );
});
