import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as idle } from "node:timers/promises";
import { assertWellFormed, calls, never, setUp, tool } from "../../support/harness.ts";

const done = { text: "Done." };

test("neighbouring reads overlap, and anything else runs alone and in order", async () => {
  const log = [];
  const run = async ({ id }) => {
    log.push(`+${id}`);
    await idle();
    log.push(`-${id}`);
  };
  const tools = [tool("read", { run }), tool("write", { risk: "L2", run })];
  const turn = calls(
    ...["read", "read", "write", "write", "read"].map((name, id) => [name, { id }]),
  );
  await setUp({ tools, script: [turn, done] }).harness.run("go");
  assert.equal(log.join(" "), "+0 +1 -0 -1 +2 -2 +3 -3 +4 -4");
});

test("results go back in the model's order, whichever finished first", async () => {
  const tools = [tool("slow", { run: () => idle("slow") }), tool("fast", { run: () => "fast" })];
  const { harness, requests } = setUp({ tools, script: [calls(["slow"], ["fast"]), done] });
  await harness.run("go");
  assert.deepEqual(
    requests[1].messages[2].results.map(({ output }) => output),
    ["slow", "fast"],
  );
});

test("a call that waits holds up those after it, even among reads", async () => {
  const [asks, after] = [
    tool("asks", { policy: () => ({ verdict: "ask", reason: "why not" }) }),
    tool("after"),
  ];
  const { harness, endings } = setUp({
    tools: [asks, after],
    script: [calls(["asks"], ["after"]), done],
  });
  assert.equal((await harness.run("go")).reason, "awaiting_approval");
  assert.deepEqual([after.ran, endings()], [[], []]);
  const session = harness.session();
  assert.equal((await session.approve(session.pending()[0].callId)).reason, "done");
  assert.deepEqual(endings(), ["ok", "ok"]);
});

test("an interruption stops a tool that ignores it, and leaves a history that can be sent", async () => {
  const stop = new AbortController();
  const hang = tool("hang", { risk: "L2", run: () => never(stop.abort()) });
  const { harness, endings, requests } = setUp({
    tools: [hang],
    script: [calls(["hang"], ["hang"]), done],
  });
  assert.equal((await harness.run("go", { signal: stop.signal })).reason, "aborted");
  assert.deepEqual(endings(), ["aborted", "not_run"]);
  await harness.run("again");
  assertWellFormed(requests[1].messages);
});
