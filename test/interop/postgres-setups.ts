/** `postgresJournal` on a real PostgreSQL that is strict, crowded, or set up by someone else. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { postgresJournal } from "../../src/core.ts";
import { note, shop, textsOf } from "../adapters/journal/contract.ts";
import { startPostgres } from "../support/postgres.mjs";
import { eventually } from "./eventually.mjs";

const server = await startPostgres();
after(() => server.stop());
const RELEASED = readFileSync(new URL("../fixtures/postgres-v1.sql", import.meta.url), "utf8");
const LONG = { leaseMs: 3_600_000 };
const SHORT = { leaseMs: 400 };

let [roles, databases] = [0, 0];
/** A pool whose role has these privileges and no others. */
async function poolOfRole(url, ...grants) {
  const [admin, role] = [server.connect(url), `role${++roles}`];
  await admin.query(`CREATE ROLE ${role} LOGIN`);
  for (const grant of grants) await admin.query(`GRANT ${grant} TO ${role}`);
  return server.connect(url.replace("bridle@", `${role}@`));
}

async function latin1Pool() {
  const [url, name] = [await server.database(), `latin${++databases}`];
  await server.connect(url).query(`CREATE DATABASE ${name} ENCODING 'LATIN1' TEMPLATE template0`);
  return server.connect(url.replace(/\w+$/, name));
}

/** Resolves once the lease has been renewed past twice its length. */
async function staysRenewed(pool, session) {
  const text = "SELECT held_until FROM bridle_sessions WHERE session = $1";
  const end = async () => (await pool.query(text, [session])).rows[0].held_until;
  const first = await end();
  await eventually(async () => (await end()) - first > 2 * SHORT.leaseMs);
}

test("a statement that fails to serialize is sent again", async () => {
  const url = await server.database();
  const strict = server.connect(url, { options: "-c default_transaction_isolation=serializable" });
  const codes = [];
  const noting = (error) => {
    codes.push(error.code);
    throw error;
  };
  const watched = { query: (...args) => strict.query(...args).catch(noting) };
  const journal = postgresJournal(watched, LONG);
  await journal.open("s");
  const rival = await server.connect(url).connect();
  await rival.query("BEGIN; UPDATE bridle_sessions SET holder = holder");
  journal.append("s", note(1));
  const closing = journal.close("s");
  await eventually(
    async () => (await strict.query("SELECT FROM pg_locks WHERE NOT granted")).rowCount,
  );
  await rival.query("COMMIT");
  rival.release();
  await closing;
  assert.deepEqual([codes, await textsOf(journal, "s")], [["40001"], ["note 1"]]);
});

test("under serializable, 100 sessions at once lose no call", async (t) => {
  const options = "-c default_transaction_isolation=serializable";
  const [pool, paid] = [server.connect(await server.database(), { options }), []];
  let failures = 0;
  const counting = (error) => {
    failures++;
    throw error;
  };
  const watched = { query: (...args) => pool.query(...args).catch(counting) };
  const harness = shop(postgresJournal(watched), paid, {
    settings: { permissions: { allowTools: ["pay"] } },
  });
  const pay = async (_, index) => {
    const { status, unstored } = await harness.session(`s${index % 100}`).call("pay", { index });
    return unstored ?? status;
  };
  const endings = await Promise.all(Array.from({ length: 400 }, pay));
  await harness.close();
  t.diagnostic(`${failures} statements were sent again`);
  assert.deepEqual([[...new Set(endings)], paid.length], [["ok"], 400]);
});

test("a lease is renewed while the application has every connection of the pool", async () => {
  const url = await server.database();
  const watcher = server.connect(url, { options: "-c search_path=shop" });
  await watcher.query("CREATE SCHEMA shop");
  const pool = server.connect(url, { max: 1 });
  await pool.query("SET search_path = shop");
  const journal = postgresJournal(pool, SHORT);
  await journal.open("s");
  const taken = await pool.connect();
  await staysRenewed(watcher, "s").finally(() => taken.release());
  await journal.close("s");
});

test("a lease is renewed while slow queries fill a pool of three and its queue", async () => {
  const url = await server.database();
  const [pool, locker] = [server.connect(url, { max: 3 }), await server.connect(url).connect()];
  const journal = postgresJournal(pool, SHORT);
  await journal.open("s");
  await locker.query("SELECT pg_advisory_lock(1)");
  const slow = Array.from({ length: 9 }, () => pool.query("SELECT pg_advisory_xact_lock(1)"));
  await staysRenewed(locker, "s").finally(() => locker.release(true));
  await Promise.all(slow);
  await journal.close("s");
});

test("a lease is renewed while another session's row is locked", async () => {
  const pool = server.connect(await server.database());
  const journal = postgresJournal(pool, SHORT);
  for (const session of ["locked", "free"]) await journal.open(session);
  const locker = await pool.connect();
  await locker.query("BEGIN; SELECT FROM bridle_sessions WHERE session = 'locked' FOR UPDATE");
  await staysRenewed(pool, "free").finally(() => locker.release(true));
  for (const session of ["locked", "free"]) await journal.close(session);
});

test("a role that cannot make the tables, or write to them, is told what it lacks", async () => {
  const url = await server.database();
  const opening = async (...grants) => postgresJournal(await poolOfRole(url, ...grants)).open("s");
  await assert.rejects(opening(), /lacks a privilege.*CREATE on the schema.*schema public/);
  await server.connect(url).query(RELEASED);
  await assert.rejects(
    opening("SELECT ON bridle_sessions"),
    /lacks a privilege.*table bridle_sessions/,
  );
  await server.connect(url).query("REVOKE USAGE ON SCHEMA public FROM PUBLIC");
  await assert.rejects(opening(), /USAGE on a schema/);
});

test("a new database that is not UTF-8 is refused at the start", async () => {
  await assert.rejects(postgresJournal(await latin1Pool()).open("s"), /not UTF-8.*LATIN1/);
});

test("released tables in a database that is not UTF-8 hold any text", async () => {
  const pool = await latin1Pool();
  await pool.query(RELEASED.replace(/^INSERT.*$/gm, ""));
  const journal = postgresJournal(pool);
  await journal.open("s");
  journal.append("s", note(1, "退款 😀 é"));
  await journal.close("s");
  assert.deepEqual(await textsOf(journal, "s"), ["退款 😀 é"]);
  await assert.rejects(journal.open("退款"), /not UTF-8/);
});

test("released tables open as they are, for a role with only the released privileges", async () => {
  const url = await server.database();
  await server.connect(url).query(RELEASED);
  const grants = ["SELECT, INSERT, UPDATE ON bridle_sessions", "SELECT, INSERT ON bridle_events"];
  const [pool, paid] = [await poolOfRole(url, ...grants), []];
  const run = async (input) => {
    await staysRenewed(pool, "waits");
    return `paid ${paid.push(input)}`;
  };
  const tools = [
    { name: "pay", description: "", inputSchema: { type: "object" }, maxConcurrent: 1, run },
  ];
  const harness = shop(postgresJournal(pool, SHORT), paid, { tools });
  const pending = await harness.pending();
  assert.deepEqual(
    pending.map(({ session, principal }) => [session, principal]),
    [["waits", { id: "31" }]],
  );
  await assert.rejects(harness.session("done", { principal: { id: "31" } }).ready, {
    code: "wrong_principal",
  });
  const chat = harness.session("waits", { principal: { id: "31" }, owner: "31" });
  assert.equal((await chat.approve(pending[0].callId)).text, "Done.");
  assert.deepEqual(paid, [{ note: "退款", key: "hunter2-hunter2" }]);
  await harness.close();
  assert.deepEqual(await harness.pending(), []);
});

test("the manual's statement erases one customer's sessions, and no others", async () => {
  const page = readFileSync(new URL("../../lessons/reference/service.md", import.meta.url), "utf8");
  const [find, erase] = [...page.matchAll(/```sql\n([^`]*bridle_events[^`]*)```/g)].map(
    ([, text]) => text,
  );
  const pool = server.connect(await server.database());
  await pool.query(RELEASED);
  const harness = shop(postgresJournal(pool, LONG));
  for (const [name, id] of [
    ["closed", "31"],
    ["open", "31"],
    ["other", "310"],
  ]) {
    await harness
      .session(name, { principal: { id, odd: "\0 \ud800 \\u0000" }, owner: id })
      .run("Pay \0.");
  }
  await harness.session("closed").close();
  const namesIn = async (...query) =>
    (await pool.query(...query)).rows.map(({ session }) => session).sort();
  const names = await namesIn(find, ["31"]);
  assert.deepEqual(names, ["closed", "open", "waits"]);
  assert.deepEqual(await namesIn(erase, [names]), ["closed", "waits"]);
  for (const table of ["bridle_sessions", "bridle_events"]) {
    assert.deepEqual(await namesIn(`SELECT DISTINCT session FROM ${table}`), [
      "done",
      "open",
      "other",
    ]);
  }
  await harness.close();
});
