import assert from "node:assert/strict";
import fs from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";
import { summariesIn } from "../../../src/adapters/journal/summaries.ts";
import { fileJournal } from "../../../src/index.ts";
import { scratch } from "../../support/folder.ts";
import { setUp, tool } from "../../support/harness.ts";

/** A folder with the settled session "done", and the session "waits". */
async function stored(t, options) {
  const folder = scratch(t);
  const tools = [tool("look"), tool("send", { risk: "L3" })];
  const open = () => setUp({ journal: fileJournal(folder.dir), tools, ...options }).harness;
  async function call(name, ...args) {
    const harness = open();
    await harness.session(name).call(...args);
    await harness.close();
  }
  await call("done", "look");
  await call("waits", "send");
  const waiting = async () => (await open().pending()).map(({ session }) => session);
  return { ...folder, call, waiting };
}

test("a settled journal is read once, and again only when it has changed", async (t) => {
  const { call, waiting } = await stored(t);
  await waiting();
  const { mock } = t.mock.method(fs, "openSync");
  assert.deepEqual(await waiting(), ["waits"]);
  const read = mock.calls.map(({ arguments: [path] }) => basename(path));
  assert.deepEqual([...new Set(read.filter((name) => name.endsWith(".jsonl")))], ["waits.jsonl"]);
  await call("done", "send");
  assert.deepEqual(await waiting(), ["waits", "done"]);
});

test("an index that is deleted, cut, edited or cannot be written changes no answer", async (t) => {
  const { dir, get, put, path } = await stored(t);
  const right = JSON.stringify(summariesIn(dir));
  const index = get(".index");
  assert.equal(fs.statSync(path(".index")).mode & 0o777, 0o600);
  for (const harm of [
    () => put(".index", index.slice(0, -40)),
    () => put(".index", index.replace('"hasQuestion":true', '"hasQuestion":false')),
    () => fs.rmSync(path(".index")),
    () => fs.rmSync(path(".index")) ?? fs.mkdirSync(path(".index")),
  ]) {
    harm();
    assert.equal(JSON.stringify(summariesIn(dir)), right);
  }
});

test("a journal that something else cut, added to or deleted is seen as it is now", async (t) => {
  const { dir, get, put, path, waiting } = await stored(t);
  const whole = get("waits.jsonl");
  assert.deepEqual(await waiting(), ["waits"]);
  put("waits.jsonl", whole.slice(0, -20));
  assert.deepEqual(await waiting(), []);
  fs.appendFileSync(path("waits.jsonl"), whole.slice(-20));
  assert.deepEqual(await waiting(), ["waits"]);
  fs.rmSync(path("waits.jsonl"));
  assert.equal(summariesIn(dir).length, 1);
  assert.doesNotMatch(get(".index"), /"name":"waits"/);
});

test("a waiting call is found though its id looks like another's once masked", async (t) => {
  const secrets = ["first-secret-value", "other-secret-value"];
  const { call, waiting } = await stored(t, { secrets });
  await call("done", "send", {}, { id: secrets[0] });
  await call("done", "look", {}, { id: secrets[1] });
  assert.deepEqual(await waiting(), ["waits", "done"]);
});
