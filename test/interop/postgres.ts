/** `postgresJournal` with the real `pg` and a real PostgreSQL. */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { postgresJournal, scriptedModel } from "../../src/core.ts";
import { journalContract, note, shop, textsOf } from "../adapters/journal/contract.ts";
import { startPostgres } from "../support/postgres.mjs";
import { eventually } from "./eventually.mjs";

const server = await startPostgres();
after(() => server.stop());
const newPool = async (options) => server.connect(await server.database(), options);
const endLeases = (pool) => pool.query("UPDATE bridle_sessions SET held_until = '-infinity'");
/** A lease that is not renewed within a test. */
const LONG = { leaseMs: 3_600_000 };

journalContract("PostgreSQL", async () => {
  const pool = await newPool({ max: 2 });
  return () => postgresJournal(pool);
});

test("instances that start at once create the tables, and one gets the session", async () => {
  const pool = await newPool();
  const journals = Array.from({ length: 8 }, () => postgresJournal(pool, LONG));
  const opened = await Promise.allSettled(journals.map((journal) => journal.open("it's; $1")));
  const codes = opened.map(({ reason }) => reason?.code ?? "open").sort();
  assert.deepEqual(codes, ["open", ...Array(7).fill("session_busy")]);
});

test("a live holder renews its lease, and a dead one's runs out", async () => {
  const pool = await newPool();
  let isDead = false;
  const mortal = { query: (...args) => (isDead ? new Promise(() => {}) : pool.query(...args)) };
  await postgresJournal(mortal, { leaseMs: 300 }).open("s");
  const end = async () => (await pool.query("TABLE bridle_sessions")).rows[0].held_until;
  const first = await end();
  await eventually(async () => (await end()) - first > 600);
  isDead = true;
  await eventually(() => textsOf(postgresJournal(pool), "s").catch(() => false));
});

test("a holder that was paused cannot write over its successor, or release it", async () => {
  const pool = await newPool();
  const [paused, successor] = [postgresJournal(pool, LONG), postgresJournal(pool, LONG)];
  await paused.open("s");
  await endLeases(pool);
  await successor.open("s");
  paused.append("s", note(1, "stale"));
  await assert.rejects(paused.sync("s"), { code: "session_busy" });
  successor.append("s", note(1, "fresh"));
  await successor.sync("s");
  await assert.rejects(paused.close("s"), { code: "session_busy" });
  await assert.rejects(paused.open("s"), { code: "session_busy" });
  await successor.close("s");
  assert.deepEqual(await textsOf(paused, "s"), ["fresh"]);
});

test("a holder that was paused does not run a call that its successor ran", async () => {
  const [pool, paid] = [await newPool(), []];
  const [paused, successor] = [1, 2].map(() => shop(postgresJournal(pool, LONG), paid));
  await paused.run("Pay.");
  const [{ callId }] = await paused.pending();
  await endLeases(pool);
  assert.equal((await successor.session().approve(callId)).status, "ok");
  assert.match((await paused.session().approve(callId)).unstored, /no longer held/);
  assert.equal(paid.length, 1);
});

test("a statement whose answer is lost does no harm", async () => {
  const pool = await newPool();
  let losses = 0;
  const journal = postgresJournal({
    async query(...args) {
      const result = await pool.query(...args);
      if (losses-- > 0) throw new Error("lost");
      return result;
    },
  });
  for (const session of ["while creating", "while claiming"]) {
    losses = 1;
    await assert.rejects(journal.open(session), /lost/);
    await journal.open(session);
    await journal.close(session);
  }
  await journal.open("s");
  journal.append("s", note(1));
  losses = 1;
  await assert.rejects(journal.sync("s"), /lost/);
  journal.append("s", note(2));
  await journal.close("s");
  const notes = (await journal.open("s")).map(({ text }) => text);
  assert.deepEqual(notes, ["note 1", "note 2"]);
});

test("an event that would leave a gap is refused", async () => {
  const pool = await newPool();
  const journal = postgresJournal(pool, LONG);
  await journal.open("s");
  for (const seq of [undefined, 2]) assert.throws(() => journal.append("s", note(seq)), /seq 1/);
  journal.append("s", note(1));
  await journal.sync("s");
  await pool.query("DELETE FROM bridle_events; UPDATE bridle_sessions SET last_seq = 0");
  journal.append("s", note(2));
  await assert.rejects(journal.sync("s"), { code: "session_busy" });
});

test("while the database is down a call goes on waiting, and afterwards it runs once", async () => {
  const [pool, paid] = [await newPool(), []];
  const harness = shop(postgresJournal(pool), paid);
  await harness.run("Pay.");
  const [{ callId }] = await harness.pending();
  const approve = () => harness.session().approve(callId, { keepWaiting: true });
  await server.crash();
  const early = await approve();
  await server.start();
  assert.ok(early.unstored);
  assert.deepEqual([early.status, paid.length], ["waiting", 0]);
  assert.deepEqual([(await approve()).text, paid.length], ["Done.", 1]);
  await harness.close();
});

test("events are stored without a sync, and a secret only in the column exact", async () => {
  const pool = await newPool();
  const journal = postgresJournal(pool, LONG);
  await journal.open("s");
  journal.append("s", note(1, "masked"), note(1, "secret"));
  const stored = async () => (await pool.query("TABLE bridle_events")).rows[0];
  await eventually(stored);
  const { event, exact } = await stored();
  assert.deepEqual([JSON.parse(event).text, JSON.parse(exact).text], ["masked", "secret"]);
});

test("250 sessions share one connection, and only the unsettled are read", async () => {
  const journal = postgresJournal(await newPool({ max: 1 }), LONG);
  const harness = shop(journal);
  const names = Array.from({ length: 250 }, (_, index) => `s${index}`);
  await Promise.all(names.map((name) => harness.session(name).run("Pay.")));
  for (const chat of names.splice(0, 20).map((name) => harness.session(name))) {
    await chat.approve(chat.pending()[0].callId);
  }
  const listed = [];
  for await (const { session } of journal.unsettled()) listed.push(session);
  assert.deepEqual(listed.sort(), names.sort());
});

test("a turn that writes takes one statement", async () => {
  const pool = await newPool();
  let statements = 0;
  const counted = { query: (...args) => ++statements && pool.query(...args) };
  const turns = [1, 2, 3, 4, 5].map((n) => ({ calls: [{ name: "pay", arguments: { n } }] }));
  const model = scriptedModel([...turns, { text: "Done." }]);
  const [paid, settings] = [[], { permissions: { allowTools: ["pay"] } }];
  const chat = shop(postgresJournal(counted, LONG), paid, { model, settings }).session();
  await chat.ready;
  statements = 0;
  await chat.run("Pay.");
  assert.deepEqual([paid.length, statements], [5, 6]);
});
