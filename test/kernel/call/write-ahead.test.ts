import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as idle } from "node:timers/promises";
import { writeAhead } from "../../../src/kernel/call/write-ahead.ts";
import { createKernel } from "../../../src/kernel/kernel.ts";
import { JournalWriter } from "../../../src/session/journal.ts";
import { boom, setUp, tool } from "../../support/harness.ts";

/** One open call of a tool with these fields. `start` sends it through the step, to a slow journal. */
async function openCall(fields, { by = "user", signal = undefined } = {}) {
  const disk = { rows: [], isFull: false, open: () => [] };
  disk.append = async (_, event) => {
    await idle();
    if (disk.isFull) boom();
    disk.rows.push(event);
  };
  const session = createKernel({}).open("s");
  session.log = new JournalWriter(disk, "s", session.clock);
  session.emit({ type: "call_proposed", callId: "c-1", tool: "t", arguments: "{}", by });
  await session.flush();
  const call = { id: "c-1", name: "t", by, session, signal, tool: tool("t", fields), input: {} };
  /** For each run of the tool, the last event that was on the disk. */
  const runs = [];
  async function next() {
    runs.push(disk.rows.at(-1));
    return { status: "ok", output: "" };
  }
  return { disk, runs, call, start: () => writeAhead(call, next) };
}

test("a start is on the disk before the tool runs, with what recovery needs", async () => {
  for (const fields of [{ risk: "L2" }, { risk: "L3" }, { risk: "L3", idempotent: true }]) {
    const { runs, start } = await openCall(fields);
    await start();
    assert.deepEqual(
      runs.map(({ type, risk, idempotent }) => ({ type, risk, idempotent })),
      [{ type: "call_started", idempotent: false, ...fields }],
      JSON.stringify(fields),
    );
  }
});

test("on a full disk, only a read that a crash cannot harm runs", async () => {
  for (const [fields, by, expected] of [
    [{ risk: "L3" }, "user", ["not_run", 0]],
    [{ risk: "L1" }, "model", ["not_run", 0]],
    [{ risk: "L1", idempotent: true }, "model", ["ok", 1]],
    [{ risk: "L1" }, "user", ["ok", 1]],
  ]) {
    const { disk, runs, start } = await openCall(fields, { by });
    disk.isFull = true;
    const { status, code = status } = await start();
    assert.deepEqual([code, runs.length], expected, JSON.stringify({ ...fields, by }));
  }
});

test("a call that has started once starts again only if it is idempotent", async () => {
  for (const [idempotent, expected] of [
    [false, ["outcome_unknown", 1]],
    [true, ["ok", 2]],
  ]) {
    const { runs, start } = await openCall({ risk: "L2", idempotent });
    await start();
    const { status, code = status } = await start();
    assert.deepEqual([code, runs.length], expected, `idempotent: ${idempotent}`);
  }
});

test("a tool that became idempotent after its first start does not start again", async () => {
  const { runs, call, start } = await openCall({ risk: "L2" });
  await start();
  call.tool = tool("t", { risk: "L2", idempotent: true });
  assert.deepEqual([(await start()).code, runs.length], ["outcome_unknown", 1]);
});

test("an abort ends the wait for a disk that hangs", { timeout: 20_000 }, async () => {
  const stop = new AbortController();
  const { disk, runs, start } = await openCall({ risk: "L2" }, { signal: stop.signal });
  let release = () => {};
  const hang = new Promise((resolve) => (release = resolve));
  disk.append = () => stop.abort() ?? hang;
  assert.deepEqual([(await start()).status, runs], ["refused", []]);
  release();
});

test("a call that was interrupted does not start", async () => {
  const { runs, start } = await openCall({ risk: "L1" }, { signal: AbortSignal.abort() });
  assert.deepEqual([(await start()).status, runs], ["refused", []]);
});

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
