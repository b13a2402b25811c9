import assert from "node:assert/strict";
import { test } from "node:test";
import { manualClock } from "../../support/clock.ts";
import { never, setUp, tool } from "../../support/harness.ts";

const resultOf = (fields, options) =>
  setUp({ tools: [tool("t", fields)], ...options }).harness.call("t");

test("a result that misses its schema, or its own check, is bad output", async () => {
  assert.match(
    (await resultOf({ outputSchema: { required: ["id"] }, run: () => ({}) })).output,
    /"id" is required/,
  );
  assert.equal((await resultOf({ verify: async () => "the row is not there" })).code, "bad_output");
  assert.equal((await resultOf({ verify: () => undefined })).status, "ok");
});

test("an abort ends the wait for the check of a result", async () => {
  const stop = new AbortController();
  function verify() {
    setImmediate(() => stop.abort());
    return never();
  }
  // The clock never moves, so only the abort can end the wait.
  const { harness } = setUp({ tools: [tool("t", { verify })], clock: manualClock() });
  const { output } = await harness.call("t", {}, { signal: stop.signal });
  assert.match(output, /the check of it did not finish/);
});

test("output is cut to half the window in characters, and 64,000 at most, keeping both ends whole", async () => {
  const run = () => `start${"🍋".repeat(1e5)}end`;
  for (const [contextWindow, most] of [
    [1e6, 64_000],
    [4096, 2048],
    [100, 1000],
  ]) {
    const { output } = await resultOf({ run }, { settings: { contextWindow } });
    assert.ok(output.length <= most && output.length > most - 10);
    assert.match(output, /^start🍋+\n\[… \d+ characters cut …\]\n🍋+end$/u);
  }
});

test("secrets are masked in results and events, and the tool gets the real one", async () => {
  const [known, shaped] = ['pass"word.1', `ghp_${"a".repeat(36)}`];
  const leak = tool("t", {
    run: ({ key }) => `${key} ${shaped} short task-runner-with-a-very-long-name`,
  });
  const { harness, events } = setUp({ tools: [leak], secrets: [known, "short"] });
  const { output } = await harness.call("t", { key: known });
  assert.equal(output, "[masked] [masked] short task-runner-with-a-very-long-name");
  assert.doesNotMatch(JSON.stringify(events), /word\.1|ghp_/);
  assert.deepEqual(leak.ran, [{ key: known }]);
});

test("a pattern in an output schema runs under the time limit", async () => {
  const outputSchema = { type: "string", pattern: "^a" };
  const bounded = () => assert.fail("the limit was reached");
  const { harness } = setUp({ tools: [tool("a", { outputSchema })], bounded });
  assert.match((await harness.call("a")).output, /result is wrong: the limit was reached/);
  const limits = [];
  const noting = (work, ms) => (limits.push(ms) ? work() : undefined);
  const echo = tool("a", { outputSchema, run: ({ size }) => "a".repeat(size) });
  const other = setUp({ tools: [echo], bounded: noting }).harness;
  for (const size of [1, 2_000_000]) await other.call("a", { size });
  assert.deepEqual(limits, [2_000, 12_000]);
});
