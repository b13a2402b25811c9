import assert from "node:assert/strict";
import { mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { builtinTools, fileJournal } from "../../src/index.ts";
import { manualClock } from "../support/clock.ts";
import { scratch } from "../support/folder.ts";
import { memoryJournal, setUp, tool } from "../support/harness.ts";

const who = () => tool("who", { run: (_, { principal }) => principal });
const WRONG = { code: "wrong_principal" };

test("neither the caller nor a tool can change a principal once the session is open", async () => {
  const meddle = tool("meddle", { run: (_, { principal }) => principal.mails.push("x") });
  const principal = { id: 1, mails: ["ann@shop.example"] };
  const chat = setUp({ tools: [who(), meddle] }).harness.session("ann", { principal });
  principal.id = 2;
  assert.equal((await chat.call("meddle")).status, "error");
  assert.deepEqual((await chat.call("who")).value, { id: 1, mails: ["ann@shop.example"] });
});

test("an owner comes back with other facts, and nobody gets in with the owner's facts", async () => {
  const journal = memoryJournal();
  const open = (options) => setUp({ tools: [who()], journal }).harness.session("chat", options);
  await open({ owner: "ann", principal: { tier: "basic" } }).call("who");
  const later = await open({ owner: "ann", principal: { tier: "gold" } }).call("who");
  assert.deepEqual(later.value, { tier: "gold" });
  assert.deepEqual((await open().call("who")).value, { tier: "gold" });
  assert.throws(() => open({ owner: "bob", principal: { tier: "gold" } }), WRONG);
  assert.throws(() => open({ principal: { tier: "gold" } }), WRONG);
  assert.throws(() => open({ owner: "" }), /must be a text that is not empty/);
});

test("a stranger's attempt fails alone while an asynchronous journal is read", async () => {
  const stored = memoryJournal();
  const journal = { ...stored, open: async () => stored.open() };
  await setUp({ tools: [who()], journal })
    .harness.session("chat", { owner: "ann" })
    .call("who");
  const { harness } = setUp({ tools: [who()], journal });
  const [stranger, ann] = ["bob", "ann"].map((owner) => harness.session("chat", { owner }));
  await assert.rejects(stranger.call("who"), WRONG);
  assert.equal((await ann.call("who")).status, "ok");
});

test("the staff's queue says whose call waits and since when, the oldest first", async (t) => {
  const clock = manualClock();
  const options = { tools: [tool("pay", { risk: "L3" })], clock };
  const journal = () => fileJournal(join(dir, "journal"));
  const { dir } = scratch(t);
  const { harness } = setUp({ ...options, journal: journal() });
  const began = clock.now();
  for (const name of ["zoe", "ann"]) {
    await harness.session(name, { principal: { name } }).call("pay");
    await clock.advance(1_000);
  }
  await harness.close();
  const queue = await setUp({ ...options, journal: journal() }).harness.pending();
  assert.deepEqual(
    queue.map(({ principal, since }) => [principal.name, since - began]),
    [
      ["zoe", 0],
      ["ann", 1_000],
    ],
  );
});

test("a stored session stays in its workspace, unless that has moved", async (t) => {
  const { dir } = scratch(t);
  const [first, second, moved] = ["first", "second", "moved"].map((name) => join(dir, name));
  for (const folder of [first, second]) mkdirSync(folder);
  const journal = memoryJournal();
  const list = async (workspace) =>
    setUp({ tools: builtinTools({ workspace }), workspace, journal }).harness.call("list_files");
  await list(first);
  await assert.rejects(list(second), /belongs to the workspace .*first/);
  renameSync(first, moved);
  assert.equal((await list(moved)).status, "ok");
});
