import assert from "node:assert/strict";
import { test } from "node:test";
import { sleep } from "../../../src/governance/waits.ts";
import { manualClock } from "../../support/clock.ts";
import { boom, calls, never, setUp, tool } from "../../support/harness.ts";

test("a rate limit refuses, says for how long, and lifts", async () => {
  const clock = manualClock();
  const { harness } = setUp({
    clock,
    tools: [tool("t", { rateLimit: { calls: 1, perMs: 10_000 } })],
  });
  await harness.call("t");
  await clock.advance(4_000);
  assert.match((await harness.call("t")).output, /Try again in 6 s/);
  await clock.advance(6_000);
  assert.equal((await harness.call("t")).status, "ok");
});

test("a second pass that may not start the tool again uses up none of a rate limit", async () => {
  const { harness } = setUp({
    tools: [tool("t", { risk: "L2", rateLimit: { calls: 2, perMs: 10_000 } })],
    steps: [(call, next) => next(call).then((first) => next(call).then(() => first))],
  });
  await harness.call("t");
  assert.equal((await harness.call("t")).status, "ok");
});

async function startsOf(fields, count) {
  const clock = manualClock();
  const { harness, all, endings } = setUp({
    clock,
    tools: [tool("t", { run: () => sleep(clock, 8_000), ...fields })],
  });
  await clock.finish(Promise.all(Array.from({ length: count }, () => harness.call("t"))));
  return [all("call_started").map(({ at }) => at), endings()];
}

test("calls past the concurrency limit queue, however long the queue takes", async () => {
  assert.deepEqual((await startsOf({ maxConcurrent: 2 }, 5))[0], [0, 0, 8_000, 8_000, 16_000]);
});

test("a slot is held until the tool really ends, and not just until its timeout", async () => {
  assert.deepEqual((await startsOf({ maxConcurrent: 1, timeoutMs: 6_000 }, 2))[0], [0, 8_000]);
});

test("a slot is held even if the tool cannot say what its output was so far", async () => {
  const run = (_, { soFar }) => never(soFar(boom));
  const [, endings] = await startsOf({ maxConcurrent: 1, timeoutMs: 10, run }, 2);
  assert.deepEqual(endings, ["timeout", "unavailable"]);
});

test("a queue behind a tool that never ends is refused in the end", async () => {
  assert.deepEqual(await startsOf({ maxConcurrent: 1, timeoutMs: 10, run: never }, 2), [
    [0],
    ["timeout", "unavailable"],
  ]);
});

async function play(turn, run) {
  const script = [...Array.from({ length: 45 }, (_, n) => turn(n)), { text: "Done." }];
  const { harness, all } = setUp({
    script,
    tools: [tool("t", { run })],
    settings: { maxTurns: 99 },
  });
  return {
    ...(await harness.run("go")),
    outputs: all("call_finished").map(({ output }) => output),
  };
}

test("a repeated call and result is warned of at the third time, and stops the run at the sixth", async () => {
  const { reason, outputs } = await play(() => calls(["t"]));
  assert.deepEqual([reason, outputs.length], ["stuck", 6]);
  assert.equal(
    outputs.findIndex((output) => output.includes("something else")),
    2,
  );
});

test("a cycle, and a refusal made again and again, are loops too", async () => {
  assert.equal((await play((n) => calls(["t", { n: n % 8 }]))).reason, "stuck");
  assert.equal((await play(() => calls(["missing"]))).reason, "stuck");
});

test("polling that progresses is no loop, nor is one check between different edits", async () => {
  assert.equal(
    (
      await play(
        () => calls(["t"]),
        (_, __, count) => count,
      )
    ).reason,
    "done",
  );
  assert.equal((await play((n) => calls(["t", { n }], ["t"]))).reason, "done");
});
