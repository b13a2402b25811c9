import assert from "node:assert/strict";
import { test } from "node:test";
import { boom, setUp, tool } from "../../support/harness.ts";

test("a read that is not idempotent has its start synced first when it is a fallback", async () => {
  const stored = [];
  let synced = [];
  const journal = {
    open: () => [],
    append: (_, { type, tool }) => void stored.push(`${type} ${tool}`),
    sync() {
      synced = [...stored];
    },
  };
  const first = tool("first", { idempotent: true, retries: 0, fallback: "second", run: boom });
  const second = tool("second", { run: () => `last synced: ${synced.at(-1)}` });
  const { output } = await setUp({ tools: [first, second], journal }).harness.call("first");
  assert.match(output, /last synced: call_started second/);
});
