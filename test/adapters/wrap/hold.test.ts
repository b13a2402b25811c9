import assert from "node:assert/strict";
import { test } from "node:test";
import { holding } from "../../../src/adapters/wrap/hold.ts";
import { createHarness, fileJournal } from "../../../src/index.ts";
import { scratch } from "../../support/folder.ts";

test("the last piece of work closes the session, and the next one opens it again", async (t) => {
  const harness = createHarness({ journal: fileJournal(scratch(t).dir) });
  const open = () => harness.session("chat");
  let finish = () => {};
  const gate = new Promise((resolve) => {
    finish = resolve;
  });
  const slow = holding(open, (session) => gate.then(() => session.recover()));
  const first = await holding(open, async (session) => session);
  finish();
  await slow;
  await assert.rejects(first.recover(), { code: "session_closed" });
  await holding(open, (session) => session.recover());
});

test("a session with no journal stays open, and so does one that the caller passed", async (t) => {
  const plain = createHarness();
  await (await holding(plain.session, async (session) => session)).recover();
  const session = createHarness({ journal: fileJournal(scratch(t).dir) }).session();
  await holding(session, async () => {});
  await session.recover();
  await session.close();
});
