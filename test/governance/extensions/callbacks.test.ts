import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as idle } from "node:timers/promises";
import { boom, setUp, tool } from "../../support/harness.ts";

// The test runner fails a test in which a rejection goes unhandled.
const rejecting = async () => boom();

test("a tool's function that throws or rejects refuses the call, and nothing ran", async () => {
  for (const broken of [boom, rejecting]) {
    for (const fields of [
      { access: broken },
      { timeoutFor: broken },
      { rateLimit: { calls: 1, perMs: 1, key: broken } },
    ]) {
      const a = tool("a", fields);
      const { status, output } = await setUp({ tools: [a] }).harness.call("a");
      await idle();
      assert.deepEqual([status, a.ran], ["refused", []], output);
    }
  }
});

test("an extension that fails to start or close does not keep the others from closing", async () => {
  for (const broken of [{ close: boom }, { close: rejecting }, { start: rejecting }]) {
    let isClosed = false;
    async function close() {
      await idle();
      isClosed = true;
    }
    const { harness } = setUp({ extensions: [broken, { close }] });
    await idle();
    await assert.rejects(harness.close(), /boom/);
    assert.ok(isClosed);
  }
});
