import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { fileJournal } from "../../../src/index.ts";
import { withoutRepeats } from "../../../src/session/journal.ts";
import { scratch } from "../../support/folder.ts";
import { setUp, tool } from "../../support/harness.ts";

/** A folder in which each of these sessions has a call that waits. */
async function waitingIn(t, names, input = {}) {
  const folder = scratch(t);
  const pay = tool("pay", { risk: "L3" });
  const start = () => setUp({ journal: fileJournal(folder.dir), tools: [pay] });
  const { harness } = start();
  for (const name of names) await harness.session(name).call("pay", input);
  await harness.close();
  return { folder, pay, start };
}

test("blank lines at the end are no damage, and one in the middle is", async (t) => {
  const { folder, start } = await waitingIn(t, ["a", "b"]);
  fs.appendFileSync(folder.path("a.jsonl"), "\n \r\n");
  folder.put("b.jsonl", folder.get("b.jsonl").replace("\n", "\n\n"));
  for (const expected of ["ok", undefined]) {
    const { harness } = start();
    const [question] = harness.session("a").pending();
    assert.equal(
      question && (await harness.session("a").approve(question.callId)).status,
      expected,
    );
    assert.throws(() => harness.session("b"), /damaged at line 2/);
    await harness.close();
  }
  assert.equal(folder.get("a.jsonl.torn"), undefined);
});

test("a damaged session gets a notice, and does not hide the others", async (t) => {
  const { folder, start } = await waitingIn(t, ["a", "b"]);
  folder.put("a.jsonl", `x${folder.get("a.jsonl")}`);
  const { harness, all } = start();
  assert.deepEqual(
    (await harness.pending()).map(({ session }) => session),
    ["b"],
  );
  await harness.unfinished();
  assert.equal(all("notice").filter(({ text }) => /"a".*damaged at line 1/.test(text)).length, 2);
});

test("a line that is longer than a piece of the file comes back whole", async (t) => {
  const input = { text: "é".repeat(400_000) };
  const { pay, start } = await waitingIn(t, ["a"], input);
  const { harness } = start();
  await harness.session("a").approve((await harness.pending())[0].callId);
  await harness.close();
  assert.deepEqual(pay.ran, [input]);
});

test("a stored no holds, though the line after it was torn", async (t) => {
  const { folder, pay, start } = await waitingIn(t, ["a"]);
  const first = start().harness;
  const [{ callId }] = await first.pending();
  await first.session("a").reject(callId);
  await first.close();
  fs.truncateSync(folder.path("a.jsonl"), folder.get("a.jsonl").length - 20);
  const { harness, endings } = start();
  assert.deepEqual(await harness.pending(), []);
  await harness.session("a").approve(callId);
  await harness.close();
  assert.deepEqual([endings(), pay.ran], [["rejected"], []]);
});

test("a folder that cannot be written is named, with the cause", (t) => {
  const folder = scratch(t, { file: "" });
  const { harness } = setUp({ journal: fileJournal(folder.path("file/sessions")) });
  assert.throws(
    () => harness.session(),
    /cannot be kept in .*sessions: part of the path is a file/,
  );
});

test("a repeat counts once however late it comes, and another event with its number counts too", () => {
  const note = (seq, at = 0) => ({ type: "note_added", text: "a", seq, at });
  const events = [note(1), note(2), note(2), note(3), note(1), note(2, 9)];
  assert.deepEqual([...withoutRepeats(events)], [note(1), note(2), note(3), note(2, 9)]);
});
