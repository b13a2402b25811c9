import assert from "node:assert/strict";
import { test } from "node:test";
import { watched } from "../../../src/cli/terminal/watch.ts";
import { tool } from "../../support/harness.ts";

async function workOf(fields) {
  const byCall = new Map();
  await watched(tool("t", fields), byCall, String).run({}, { callId: "1", soFar() {} });
  return byCall.get("1");
}

test("a tool's preview is shown as its change, and an undo's is not", async () => {
  const preview = () => "+new";
  assert.deepEqual(await workOf({ preview }), { diff: "+new" });
  assert.equal(await workOf({ preview, undoFor: "write" }), undefined);
});

test("running output holds back an unfinished word, but not a sign of progress", async () => {
  for (const [output, shown] of [
    ["key: hush-hu", "key: "],
    ["tests ....", "tests ...."],
    ["done 45%", "done 45%"],
  ]) {
    const work = await workOf({ run: (_, { soFar }) => soFar(() => output) });
    assert.equal(work.soFar(), shown);
  }
});
