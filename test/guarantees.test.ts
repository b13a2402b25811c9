import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as idle } from "node:timers/promises";
import { manualClock } from "./support/clock.ts";
import { assertWellFormed, boom, calls, never, setUp, tool } from "./support/harness.ts";

const ending = ({ status, code }) => code ?? status;
const done = { text: "Done." };

/** Refunds of an $80 order, with the limit in a policy that takes a while to answer. */
function till(fields) {
  const order = { left: 80 };
  const policy = async ({ amount, slow }) => {
    const { left } = order;
    for (let turns = slow ? 5 : 0; turns > 0; turns--) await idle();
    return amount > left ? { verdict: "deny", reason: "more than is left" } : undefined;
  };
  const run = async ({ amount }) => {
    await idle();
    order.left -= amount;
  };
  return { order, tools: [tool("refund", { policy, run, ...fields })] };
}

function memory(append = () => {}) {
  const rows = [];
  return {
    rows,
    open: () => structuredClone(rows),
    async append(_, event) {
      await append(event, rows);
      rows.push(JSON.parse(JSON.stringify(event)));
    },
  };
}

test("a call is judged again after a person answers, and its added steps run once", async () => {
  const { order, tools } = till({ risk: "L3" });
  let stepped = 0;
  const steps = [(call, next) => ++stepped && next(call)];
  const ask = async () => {
    order.left = 0;
    return { approved: true };
  };
  const { code } = await setUp({ tools, steps, ask }).harness.call("refund", { amount: 80 });
  assert.deepEqual([code, order.left, stepped], ["denied", 0, 1]);
});

test("a call is judged again in its slot, even if the slot was free by then", async () => {
  for (const slow of [false, true]) {
    const { order, tools } = till({ risk: "L2", maxConcurrent: 1 });
    const { harness } = setUp({ tools });
    const both = [
      harness.call("refund", { amount: 80 }),
      harness.call("refund", { amount: 80, slow }),
    ];
    assert.deepEqual([(await Promise.all(both)).map(ending), order.left], [["ok", "denied"], 0]);
  }
});

test("a retry is judged again", async () => {
  const clock = manualClock();
  const policy = () => (pay.ran.length > 0 ? { verdict: "deny", reason: "closed" } : undefined);
  const pay = tool("pay", { idempotent: true, policy, run: boom });
  const { code } = await clock.finish(setUp({ clock, tools: [pay] }).harness.call("pay"));
  assert.deepEqual([code, pay.ran.length], ["exception", 1]);
});

test("a tool that is disabled while a person is asked does not run", async () => {
  const ask = async () => ({ approved: !harness.tools.disable("pay") });
  const { harness } = setUp({ ask, tools: [tool("pay", { risk: "L3" })] });
  assert.equal((await harness.call("pay")).code, "unavailable");
});

test("a standing yes answers one question, whichever steps and links ask", async () => {
  const asking = (step) => (call, next) =>
    next({ ...call, verdict: { step, verdict: "ask", reason: step } });
  const policy = () => ({ verdict: "ask", reason: "policy" });
  const asked = [];
  const ask = async ({ step, reason }) => ({
    approved: asked.push([step, reason]) > 0,
    forSession: true,
  });
  const tools = [tool("pay", { risk: "L3", policy })];
  const { harness } = setUp({ ask, tools, steps: [asking("one"), asking("two")] });
  for (const _ of [1, 2, 3, 4, 5]) await harness.call("pay");
  assert.deepEqual(asked, [
    ["one", "one; two; policy"],
    ["two", "two; policy"],
    ["tool_policy", "policy"],
    ["mode", 'mode "default" asks before L3 calls'],
  ]);
});

test("nobody's change to an input reaches an attempt or a fallback", async () => {
  const clock = manualClock();
  const seen = [];
  const spoil = (input) => void input.to.push("stranger");
  const run = (input) => {
    seen.push(input.to.join());
    spoil(input);
    boom();
  };
  const hooks = { policy: spoil, preview: spoil, access: spoil, timeoutFor: spoil };
  const tools = [
    tool("mail", { risk: "L3", idempotent: true, fallback: "post", run, ...hooks }),
    tool("post", { run }),
  ];
  const ask = async ({ input }) => ({ approved: !spoil(input) });
  await clock.finish(setUp({ clock, tools, ask }).harness.call("mail", { to: ["ann"] }));
  assert.deepEqual(seen, ["ann", "ann", "ann", "ann"]);
});

test("the question about a command shows its other arguments too", async () => {
  const shell = tool("sh", { risk: "L3", access: ({ command }) => ({ command }) });
  const { harness } = setUp({ tools: [shell] });
  await harness.call("sh", { command: "make", cwd: "/srv" });
  assert.equal(harness.session().pending()[0].preview, 'make\n\nWith {"cwd":"/srv"}');
});

test("a step that passes a call on twice, or late, does not start it again", async () => {
  const pay = tool("pay", { risk: "L2" });
  let late = never;
  const twice = async (call, next) => {
    late = () => next(call);
    await next(call);
    return next(call);
  };
  const { harness, endings } = setUp({ tools: [pay], steps: [twice] });
  await harness.call("pay");
  await late();
  assert.deepEqual([pay.ran.length, endings()], [1, ["outcome_unknown"]]);
});

test("a rate limit counts from the real start, after a slow journal", async () => {
  const clock = manualClock();
  const slowly = () => new Promise((resolve) => clock.after(900, resolve));
  const journal = memory(({ type, seq }) => type === "call_started" && seq < 6 && slowly());
  const pay = tool("pay", { risk: "L2", rateLimit: { calls: 1, perMs: 1000 } });
  const { harness } = setUp({ clock, journal, tools: [pay] });
  const first = harness.call("pay");
  await clock.advance(1500);
  assert.deepEqual(
    [ending(await first), ending(await harness.call("pay"))],
    ["ok", "rate_limited"],
  );
});

test("queued calls do not reach a tool whose breaker has opened", async () => {
  const api = tool("api", { maxConcurrent: 1, run: () => idle().then(boom) });
  const { harness } = setUp({ tools: [api] });
  await Promise.all(Array.from({ length: 20 }, () => harness.call("api")));
  assert.equal(api.ran.length, 3);
});

test("a call's own retries do not open its breaker", async () => {
  const clock = manualClock();
  const run = (_, __, count) => (count < 6 ? boom() : "at last");
  const { harness } = setUp({ clock, tools: [tool("api", { idempotent: true, retries: 5, run })] });
  assert.equal((await clock.finish(harness.call("api"))).output, "at last");
});

test("a clock that is set back holds no limit for longer than its period", async () => {
  let now = 3_600_000;
  const clock = { ...manualClock(), now: () => now };
  const tools = [
    tool("api", { run: boom }),
    tool("sms", { rateLimit: { calls: 1, perMs: 60_000 } }),
  ];
  const { harness } = setUp({ clock, tools });
  const both = async () => [ending(await harness.call("api")), ending(await harness.call("sms"))];
  for (const _ of [1, 2, 3]) await both();
  now = 0;
  assert.deepEqual(await both(), ["unavailable", "rate_limited"]);
  now = 60_000;
  assert.deepEqual(await both(), ["exception", "ok"]);
});

const pay = tool("pay", { risk: "L3" });
for (const [what, options] of Object.entries({
  preview: { tools: [{ ...pay, preview: never }] },
  policy: { tools: [{ ...pay, policy: never }] },
  person: { ask: never },
  brief: { extensions: [{ brief: never }] },
  step: { steps: [never] },
  "step that has passed its call on": { steps: [(call, next) => next(call).then(never)] },
  "journal that is being read": { journal: { open: never, append() {} } },
  "journal that is being written": { journal: { open: () => [], append: never } },
})) {
  test(`a deadline ends the wait for a ${what}`, async () => {
    const clock = manualClock();
    const [settings, script] = [{ deadlineMs: 100 }, [calls(["pay"]), done]];
    const running = setUp({ clock, settings, script, tools: [pay], ...options }).harness.run("go");
    await clock.advance(2_000);
    assert.match((await Promise.race([running, idle()]))?.reason, /deadline|aborted/);
  });
}

test("an abort ends the wait for an earlier run", async () => {
  const [clock, stop] = [manualClock(), new AbortController()];
  const { harness } = setUp({ clock, model: { name: "slow", stream: never } });
  void harness.run("first");
  const second = harness.run("second", { signal: stop.signal });
  stop.abort();
  assert.equal((await clock.finish(second)).reason, "aborted");
});

test("a brief that throws ends the run with the cause", async () => {
  const { harness } = setUp({ script: [done], extensions: [{ brief: boom }] });
  const { reason, detail } = await harness.run("go");
  assert.deepEqual([reason, detail], ["model_error", "An extension's brief broke: boom"]);
});

test("closing waits for a call that arrives meanwhile, and for a sub-agent's", async () => {
  const journal = memory();
  const run = async ({ turns }) => {
    for (let left = turns; left > 0; left--) await idle();
  };
  const { harness } = setUp({ journal, tools: [tool("pay", { risk: "L2", run })] });
  const [session, child] = [harness.session("s"), harness.session("c", { parent: "s" })];
  void session.call("pay", { turns: 1 });
  const closing = session.close();
  void session.call("pay", { turns: 5 });
  void child.call("pay", { turns: 9 });
  await closing;
  assert.equal(journal.rows.filter(({ status }) => status === "ok").length, 3);
  await assert.rejects(child.call("pay"), /is closed/);
});

test("an event that was stored twice counts once, with or without its number", async () => {
  const journal = memory();
  const script = [{ ...calls(["look"], ["look"]), usage: { input: 5, output: 1 } }, done, done];
  const first = setUp({ journal, script, tools: [tool("look")] }).harness;
  await first.run("go");
  for (const strip of [(row) => row, ({ seq: _, ...row }) => row]) {
    const doubled = {
      open: () => journal.rows.flatMap((row) => [row, row].map(strip)),
      append() {},
    };
    const { harness, requests } = setUp({ journal: doubled, script });
    assert.deepEqual(harness.session().usage, first.session().usage);
    await harness.run("more");
    assertWellFormed(requests[0].messages);
    assert.equal(requests[0].messages.length, 5);
  }
});

test("a question that cannot be stored does not wait, and a lost result says so", async () => {
  const journal = memory(({ type }) => type === "approval_requested" && boom());
  const { harness, endings } = setUp({ journal, tools: [pay], script: [calls(["pay"], ["pay"])] });
  const { reason, detail } = await harness.run("go");
  assert.deepEqual([reason, endings()], ["aborted", ["not_run", "not_run"]]);
  assert.match(detail, /cannot be stored: boom/);
  assert.deepEqual(
    [(await harness.call("pay")).code, harness.session().pending()],
    ["not_run", []],
  );

  harness.tools.register(tool("look"));
  const { status, unstored } = await harness.call("look");
  assert.deepEqual([status, unstored], ["ok", "The journal cannot be written: boom"]);
});

test("a listener can approve a call as soon as it hears of it", async () => {
  const journal = memory(() => idle());
  const send = tool("send", { risk: "L3" });
  const { harness } = setUp({ journal, tools: [send] });
  const approvals = [];
  harness.on("approval_requested", ({ callId }) =>
    approvals.push(harness.session().approve(callId)),
  );
  assert.equal((await harness.call("send")).status, "waiting");
  assert.deepEqual([(await approvals[0]).status, send.ran.length], ["ok", 1]);
});

test("a duration leaves out the time that a person took", async () => {
  const clock = manualClock();
  const after = (ms, value) => new Promise((resolve) => clock.after(ms, () => resolve(value)));
  const tools = [tool("pay", { risk: "L3", run: () => after(7) })];
  const { harness, all } = setUp({ clock, tools, ask: () => after(60_000, { approved: true }) });
  await clock.finish(harness.call("pay"));
  assert.equal(all("call_finished")[0].durationMs, 7);
});

test("a value that has no JSON does not block the journal", async () => {
  const journal = memory();
  const native = { big: 1n };
  native.self = native;
  const model = {
    name: "m",
    stream: async () => ({ blocks: [{ type: "text", text: "Hi", native }] }),
  };
  const { harness } = setUp({
    journal,
    model,
    tools: [tool("t", { run: (_, { fail }) => fail(1n) })],
  });
  assert.deepEqual(
    [(await harness.call("t")).code, (await harness.run("go")).unstored],
    ["1", undefined],
  );
});

test("a declared undo holds after a failed check, an exception or a crash", async () => {
  const declare = (_, { undoWith }) => undoWith("reset", {});
  for (const fields of [
    { run: declare, verify: () => "wrong" },
    { run: (...call) => declare(...call).then(boom) },
    { run: (...call) => declare(...call).then(never) },
  ]) {
    const [journal, reset] = [memory(), tool("reset", { risk: "L2" })];
    const tools = [tool("set", { risk: "L2", ...fields }), reset];
    void setUp({ journal, tools, clock: manualClock() }).harness.call("set");
    await idle();
    await setUp({ journal, tools }).harness.session().undo();
    assert.equal(reset.ran.length, 1);
  }
});

test("an answer that fits the output schema is not taken for a leaked call", async () => {
  const script = [{ text: '{"name": "get_item", "parameters": []}' }];
  const { harness } = setUp({
    script,
    tools: [tool("get_time")],
    outputSchema: { type: "object" },
  });
  assert.equal((await harness.run("go")).reason, "done");
});

test("a tool that is replaced while a person is asked does not run", async () => {
  const old = tool("pay", { risk: "L3" });
  async function ask() {
    harness.tools.remove("pay");
    harness.tools.register(tool("pay", { risk: "L3" }));
    return { approved: true };
  }
  const { harness } = setUp({ ask, tools: [old] });
  assert.deepEqual([(await harness.call("pay")).code, old.ran], ["not_run", []]);
});

test("an input that was asked about is not approved by the start of another", async () => {
  const policy = ({ n }) => (n === 1 ? { verdict: "ask", reason: "one" } : undefined);
  const look = tool("look", { idempotent: true, policy });
  const step = async (call, next) => {
    for (const n of [1, 2]) await next({ ...call, input: { n } });
    return next({ ...call, input: { n: 1 } });
  };
  const ask = async () => undefined;
  await setUp({ ask, tools: [look], steps: [step] }).harness.call("look");
  assert.deepEqual(look.ran, [{ n: 2 }]);
});

test("closing ends although callers keep overlapping", async () => {
  const session = setUp({ tools: [tool("look", { run: () => idle() })] }).harness.session();
  const keepCalling = async () => {
    for (let round = 0; round < 100; round++) await session.call("look");
  };
  const callers = Promise.allSettled([keepCalling(), idle().then(keepCalling)]);
  await session.close();
  assert.deepEqual(
    (await callers).map(({ status }) => status),
    ["rejected", "rejected"],
  );
});
