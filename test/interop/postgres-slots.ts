/** `maxConcurrent` across harnesses that share nothing but a real PostgreSQL. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { createHarness, postgresJournal } from "../../src/core.ts";
import { ROOT } from "../support/cli.ts";
import { startPostgres } from "../support/postgres.mjs";
import { eventually } from "./eventually.mjs";

const server = await startPostgres();
after(() => server.stop());
const PAY = { name: "pay", description: "", inputSchema: { type: "object" }, risk: "L2" };
const instance = (pool, fields, options) =>
  createHarness({
    tools: [{ ...PAY, maxConcurrent: 1, ...fields }],
    journal: postgresJournal(pool, options),
  });
const ending = ({ status, code }) => code ?? status;

async function fourInstances(fields, calls, options) {
  const url = await server.database();
  const all = [1, 2, 3, 4].map(() => instance(server.connect(url, { max: 2, options }), fields));
  const call = (_, n) => all[n % 4].session(`s${n}`).call("pay", { n });
  const results = await Promise.all(Array.from({ length: calls }, call));
  await Promise.all(all.map((harness) => harness.close()));
  return results.map(ending).sort();
}

test("four instances run as many calls at once as maxConcurrent allows, and no more", async () => {
  let [running, most] = [0, 0];
  async function run() {
    most = Math.max(most, ++running);
    await eventually(() => most >= 3);
    await sleep(20);
    running--;
  }
  assert.deepEqual(await fourInstances({ maxConcurrent: 3, run }, 24), Array(24).fill("ok"));
  assert.equal(most, 3);
});

for (const isolation of ["read\\ committed", "serializable"]) {
  test(`a policy sees what another instance has paid (${isolation.replace("\\", "")})`, async () => {
    let balance = 2;
    const policy = () => (balance > 0 ? undefined : { verdict: "deny", reason: "nothing is left" });
    const run = () => sleep(50).then(() => balance--);
    const endings = await fourInstances(
      { policy, run },
      8,
      `-c default_transaction_isolation=${isolation}`,
    );
    assert.deepEqual([endings, balance], [[...Array(6).fill("denied"), "ok", "ok"], 0]);
  });
}

test("a slot is kept past its lease by a live instance, and lost by a dead one", async () => {
  const pool = server.connect(await server.database());
  let [isDead, started] = [false, 0];
  const mortal = {
    query: (...args) => (isDead ? Promise.reject(new Error("dead")) : pool.query(...args)),
  };
  const ends = [];
  const hang = () => new Promise((end) => ends.push(end));
  const hanging = instance(mortal, { run: hang }, { leaseMs: 2000 }).call("pay");
  await eventually(() => ends.length);
  const next = instance(pool, { run: () => started++ })
    .session("next")
    .call("pay");
  const text = "SELECT held_until FROM bridle_sessions WHERE session LIKE 'slot%'";
  const leaseEnd = async () => (await pool.query(text)).rows[0].held_until;
  const firstEnd = await leaseEnd();
  await eventually(async () => (await leaseEnd()) - firstEnd > 2500);
  assert.equal(started, 0);
  isDead = true;
  assert.equal((await next).status, "ok");
  ends[0]();
  await hanging;
});

test("a call that is interrupted while it waits for a slot does not run", async () => {
  const pool = server.connect(await server.database());
  const [stop, ends] = [new AbortController(), []];
  const run = () => new Promise((end) => ends.push(end));
  const first = instance(pool, { run }).session("first").call("pay");
  await eventually(() => ends.length);
  const stopping = {
    query(text, values) {
      if (String(values?.[0]).startsWith("slot\n")) stop.abort();
      return pool.query(text, values);
    },
  };
  const second = await instance(stopping, { run }).call("pay", {}, { signal: stop.signal });
  ends[0]();
  assert.deepEqual([second.status, (await first).status, ends.length], ["refused", "ok", 1]);
});

const HOLDER = `
  import { createRequire } from "node:module";
  import { createHarness, postgresJournal } from "./src/core.ts";
  const { Pool } = createRequire(process.cwd() + "/test/peers/")("pg");
  const journal = postgresJournal(new Pool({ connectionString: process.argv[1] }), { leaseMs: 2000 });
  const run = () => new Promise(() => console.log("running"));
  const pay = { name: "pay", description: "", inputSchema: {}, risk: "L1", maxConcurrent: 1, run };
  await createHarness({ tools: [{ ...pay, timeoutMs: 600_000 }], journal }).call("pay", {});`;

test("a slot is kept while its holder lives, and is free after that one is killed", async (t) => {
  const url = await server.database();
  const flags = ["--import", "tsx", "--input-type=module", "--eval", HOLDER, url];
  const holder = spawn(process.execPath, flags, {
    cwd: ROOT,
    stdio: ["ignore", "pipe", "inherit"],
  });
  t.after(() => holder.kill("SIGKILL"));
  assert.match(
    String(await Promise.race([once(holder.stdout, "data"), once(holder, "exit")])),
    /running/,
  );

  const pool = server.connect(url);
  let started = 0;
  const harness = instance(pool, { run: () => started++ });
  const calling = harness.session("second").call("pay");
  const slot = "SELECT held_until FROM bridle_sessions WHERE session = E'slot\\npay\\n1'";
  const end = async () => (await pool.query(slot)).rows[0].held_until;
  const first = await end();
  await eventually(async () => (await end()) - first > 2000);
  assert.equal(started, 0);
  holder.kill("SIGKILL");
  assert.equal((await calling).status, "ok");
  await harness.close();
});

test("a call whose slot was slow to come still runs", async () => {
  const pool = server.connect(await server.database());
  let isSlow = true;
  async function query(text, values) {
    if (isSlow && text.includes("generate_series")) {
      isSlow = false;
      await pool.query("SELECT pg_sleep(1.1)");
    }
    return pool.query(text, values);
  }
  const harness = instance({ query }, { run: () => "done" }, { leaseMs: 1000 });
  assert.deepEqual([(await harness.call("pay")).output, isSlow], ["done", false]);
  await harness.close();
});
