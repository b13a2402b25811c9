/** The staff's queue on a real PostgreSQL, which reads only a part of each session. */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { postgresJournal } from "../../src/core.ts";
import { subAgents } from "../../src/extensions/agents/delegate.ts";
import { manualClock } from "../support/clock.ts";
import { boom, calls, never, setUp, tool } from "../support/harness.ts";
import { startPostgres } from "../support/postgres.mjs";
import { eventually } from "./eventually.mjs";

const server = await startPostgres();
after(() => server.stop());
const newPool = async () => server.connect(await server.database());
const instance = (pool, options) => setUp({ journal: postgresJournal(pool), ...options });
const pay = (fields) => tool("pay", { risk: "L3", ...fields });
const propose = (chat, input = {}) => chat.call("pay", input, { by: "client" });

test("the queue says whose each call is and since when, the oldest first", async () => {
  const [pool, clock] = [await newPool(), manualClock()];
  const { harness } = instance(pool, { clock, tools: [pay()] });
  const expected = [];
  for (const session of ["c", "a", "b", "c"]) {
    await clock.advance(1000);
    await propose(harness.session(session, { owner: session, principal: { tier: 1 } }));
    expected.push([session, { tier: session === "a" ? 2 : 1 }, clock.now()]);
  }
  await harness.session("a", { owner: "a", principal: { tier: 2 } }).call("none");
  await harness.close();
  const listed = await instance(pool).harness.pending();
  assert.deepEqual(
    listed.map(({ session, principal, since }) => [session, principal, since]),
    expected,
  );
});

/** Each leaves some calls waiting, among others that have ended. */
const STORIES = {
  "a call that was set aside": {
    script: [
      calls(["pay", { n: 1 }], ["pay", { n: 2 }]),
      { text: "Soon." },
      calls(["pay", { n: 3 }]),
    ],
    async play(chat) {
      for (const prompt of ["Pay.", "News?", "More."])
        await chat.run(prompt, { keepWaiting: true });
    },
    waiting: [{ n: 1 }, { n: 3 }],
  },
  "a call that ended through its fallback": {
    script: [calls(["down"], ["pay", { n: 1 }])],
    play: (chat) => chat.run("Pay."),
    waiting: [{ n: 1 }],
  },
  "a sub-agent that has answered": {
    script: [
      calls(["delegate", { task: "Pay." }], ["pay", { n: 1 }]),
      calls(["pay", { n: 2 }]),
      { text: "No." },
    ],
    play: (chat) => chat.run("Pay."),
    waiting: [{ n: 1 }],
  },
  "a call that was postponed with a changed input": {
    async play(chat) {
      const [first, second] = [await propose(chat, { n: 1 }), await propose(chat, { n: 2 })];
      await chat.approve(first.callId);
      await chat.approve(second.callId, { keepWaiting: true, input: { n: 3 } });
    },
    waiting: [{ n: 3 }],
  },
};
const toolsOfStories = () => [
  pay({ rateLimit: { calls: 1, perMs: 3_600_000 } }),
  tool("down", { idempotent: true, fallback: "spare", run: boom, retries: 0 }),
  tool("spare"),
];

for (const [title, { script, play, waiting }] of Object.entries(STORIES)) {
  test(`the stored queue equals the live one after ${title}`, async () => {
    const pool = await newPool();
    const options = { script, tools: toolsOfStories(), extensions: [subAgents([])] };
    const { harness } = instance(pool, options);
    await play(harness.session("s", { principal: { id: 7 } }));
    const live = JSON.parse(JSON.stringify(await harness.pending()));
    assert.deepEqual(
      live.map(({ input }) => input),
      waiting,
    );
    await harness.close();

    const other = instance(pool, options).harness;
    assert.deepEqual([await other.pending(), await other.unfinished()], [live, []]);
    // Reading the whole history gives the same, and so does the list that is stored after that.
    await other.session("s").call("spare");
    assert.deepEqual(await other.pending(), live);
    await other.close();
    assert.deepEqual(await other.pending(), live);
  });
}

test("a run that is cut off inside a fallback is unfinished, and is not in the queue", async () => {
  const pool = await newPool();
  const spare = tool("spare", { risk: "L2", run: never });
  const tools = [toolsOfStories()[1], spare];
  const { harness } = instance(pool, { script: [calls(["down"])], tools });
  const stopping = new AbortController();
  const running = harness.session("s").run("Go.", { signal: stopping.signal });
  await eventually(() => spare.ran.length > 0);
  await pool.query("UPDATE bridle_sessions SET holder = NULL, held_until = '-infinity'");
  const other = instance(pool).harness;
  assert.deepEqual([await other.pending(), await other.unfinished()], [[], ["s"]]);
  stopping.abort();
  await running;
});

const ASKED = `session = 'bad' AND event LIKE '%"approval_requested"%'`;
const DAMAGE = {
  "is not JSON": `UPDATE bridle_events SET event = '{"ty' WHERE ${ASKED}`,
  "is not an event": `UPDATE bridle_events SET event = '7' WHERE ${ASKED}`,
  "is missing": `DELETE FROM bridle_events WHERE ${ASKED}`,
  "is missing before the last": "DELETE FROM bridle_events WHERE session = 'bad' AND seq = 2",
  "has a broken list of open work": `UPDATE bridle_events
    SET event = replace(event, '"openWork":[', '"openWork":["x",') WHERE session = 'bad';
    UPDATE bridle_events SET event = '{' WHERE session = 'bad' AND seq = 1`,
};

for (const [title, statement] of Object.entries(DAMAGE)) {
  test(`a row that ${title} gets a notice, and does not hide the other sessions`, async () => {
    const pool = await newPool();
    const { harness, all } = instance(pool, { tools: [pay()] });
    for (const session of ["bad", "good"]) await propose(harness.session(session));
    await harness.close();
    await pool.query(statement);
    assert.deepEqual(
      (await harness.pending()).map(({ session }) => session),
      ["good"],
    );
    assert.match(all("notice").at(-1)?.text, /"bad" is not listed, because it cannot be read/);
  });
}
