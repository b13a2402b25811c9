import assert from "node:assert/strict";
import { test } from "node:test";
import { manualClock } from "../../support/clock.ts";
import { boom, never, setUp, tool } from "../../support/harness.ts";

async function attempt(fields) {
  const [clock, flaky] = [manualClock(), tool("t", fields)];
  const { harness, all } = setUp({ clock, tools: [flaky] });
  const result = await clock.finish(harness.call("t"));
  return { ...result, runs: flaky.ran.length, all };
}

test("an idempotent tool that breaks is tried again, under the same id", async () => {
  const ids = new Set();
  const run = (_, { callId }, count) => (ids.add(callId) && count < 2 ? boom() : "second");
  const { output, runs } = await attempt({ idempotent: true, run });
  assert.deepEqual([output, runs, ids.size], ["second", 2, 1]);
});

test("it is retried twice unless it says otherwise, with a wait that doubles", async () => {
  const { runs, all } = await attempt({ idempotent: true, run: boom });
  assert.deepEqual([runs, all("call_retried").map(({ waitMs }) => waitMs)], [3, [200, 400]]);
  assert.deepEqual(
    all("call_started").map(({ at }) => at),
    [0, 200, 600],
  );
  assert.equal(all("call_retried")[0].reason, "t broke: boom");
  assert.equal(all("call_retried")[0].tool, "t");
  assert.equal((await attempt({ idempotent: true, retries: 0, run: boom })).runs, 1);
});

test("a tool that is not idempotent is never retried, and a timeout is called possibly done", async () => {
  const { code, output, runs } = await attempt({ risk: "L2", retries: 5, run: never });
  assert.deepEqual([code, runs], ["timeout", 1]);
  assert.match(output, /after 30000 ms.*may have taken effect/);
});

test("a failure is an answer, and is not retried", async () => {
  assert.equal(
    (await attempt({ idempotent: true, run: (_, { fail }) => fail("none", "None.") })).runs,
    1,
  );
});

test("a retry that is refused does not make the call look as if it never ran", async () => {
  const { code, runs } = await attempt({
    idempotent: true,
    rateLimit: { calls: 1, perMs: 1e6 },
    run: boom,
  });
  assert.deepEqual([code, runs], ["exception", 1]);
});

test("a timeout fires the tool's signal", async () => {
  const given = [];
  await attempt({ timeoutMs: 5, run: (_, { signal }) => never(given.push(signal)) });
  assert.equal(given[0].aborted, true);
});

test("a retry is judged again, so a rule that now denies it stops it", async () => {
  let isFrozen = false;
  const { runs } = await attempt({
    idempotent: true,
    policy: () => (isFrozen ? { verdict: "deny", reason: "it is frozen" } : undefined),
    run() {
      isFrozen = true;
      boom();
    },
  });
  assert.equal(runs, 1);
});

test("an interrupt ends the wait before a retry", async () => {
  const [clock, stop] = [manualClock(), new AbortController()];
  const { harness, endings } = setUp({
    clock,
    tools: [tool("t", { idempotent: true, run: boom })],
  });
  void harness.call("t", {}, { signal: stop.signal });
  await clock.advance(1);
  stop.abort();
  await clock.advance(1);
  assert.equal(endings().length, 1);
});

test("a retry that would have to wait does not make the call look as if it never ran", async () => {
  const verdicts = [undefined, { verdict: "ask", reason: "things have changed" }];
  const policy = () => verdicts.shift();
  const { code, runs } = await attempt({ idempotent: true, policy, run: boom });
  assert.deepEqual([code, runs], ["exception", 1]);
});
