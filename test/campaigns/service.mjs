// npm run check -- service CUSTOMERS
// Runs the manual's service on a real PostgreSQL: one instance, four, and four that are killed at
// random while the database crashes once. Its tables have no keys or limits, so a repeat would show.
// Half of the customers ask for one refund in two sessions at once. One more keeps breaking the tool.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { startPostgres } from "../support/postgres.mjs";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const CUSTOMERS = Number(process.argv[2] ?? 1000);
assert.ok(Number.isInteger(CUSTOMERS) && CUSTOMERS >= 50, "Give 50 customers or more.");
const AT_ONCE = 32;
const KILLS = Math.max(4, Math.round(CUSTOMERS / 50));
const LEASE_MS = 2000;
/** The example's scripted model asks for 80, so a second refund would pass the price. */
const PRICE = 100;
/** A wait that lasts this long is a fault. */
const STUCK_MS = 120_000;
const sessionsOf = (id) => [`chat-${id}`, `chat-${id}-again`].slice(0, 2 - (id % 2));
const customerOf = (session) => session.split("-")[1];
const RESTING = /keeps breaking/;
const anyOf = (list) => list[Math.floor(Math.random() * list.length)];

// The example runs unchanged, in a project of its own.
const project = mkdtempSync(join(tmpdir(), "bridle-service-"));
mkdirSync(join(project, "node_modules"));
symlinkSync(ROOT, join(project, "node_modules/bridle-kernel"));
symlinkSync(join(ROOT, "test/peers/node_modules/pg"), join(project, "node_modules/pg"));
copyFileSync(join(ROOT, "lessons/reference/service.mjs"), join(project, "service.mjs"));
const children = new Set();
process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
  rmSync(project, { recursive: true });
});

const postgres = await startPostgres();
try {
  await campaign("1 instance", 1, false);
  await campaign("4 instances", 4, false);
  await campaign("4 instances, with faults", 4, true);
} finally {
  await postgres.stop();
}

async function campaign(title, size, hasFaults) {
  const url = await postgres.database();
  const pool = postgres.connect(url);
  await createShop(pool);
  const instances = await Promise.all(Array.from({ length: size }, () => startInstance(url)));
  const ask = (...request) => send(anyOf(instances), ...request).catch(() => ({}));
  await checkStatuses(instances[0]);

  const queue = { calls: [], readAt: 0 };
  const acknowledged = [];
  let [begun, served, kills, broken, isOver] = [0, 0, 0, 0, false];

  async function readQueue() {
    while (!isOver) {
      const readAt = performance.now();
      const { result } = await ask("/queue", { "x-staff": "desk" });
      if (result) Object.assign(queue, { calls: result, readAt });
      await sleep(50);
    }
  }

  /** Asks for a refund in each of the sessions, and returns the calls that then wait. */
  async function request(id, sessions, prompts = ["Refund 4812."]) {
    async function converse(session) {
      for (const prompt of prompts) {
        const talk = () => ask("/chat", { "x-customer": id }, { session, prompt });
        await until(`${session} is answered`, async () => (await talk()).result);
      }
    }
    await Promise.all(sessions.map(converse));
    const askedAt = performance.now();
    await until("the queue is read", () => queue.readAt > askedAt);
    return queue.calls.filter(({ session }) => sessions.includes(session));
  }

  /** A customer with one session also asks for news. */
  async function serve(id) {
    const prompts = ["Refund 4812.", "Any news?"].slice(0, 1 + (id % 2));
    const calls = await request(id, sessionsOf(id), prompts);
    for (const { principal } of calls) assert.deepEqual(principal, { id: String(id) });
    await Promise.all(calls.map(decide));
  }

  /** Two of the staff approve the call at the same moment. */
  async function decide({ session, callId }) {
    const approve = async (by) => {
      const { result } = await ask("/approve", { "x-staff": by }, { session, callId });
      assert.doesNotMatch(result?.output ?? "", RESTING, `The tool rested for ${session}.`);
      if (["ok", "error"].includes(result?.status)) acknowledged.push({ ...result, session, by });
      return result && result.status !== "waiting";
    };
    const both = () => Promise.all(["desk-1", "desk-2"].map(approve));
    await until(`${session} is decided`, async () => (await both()).some(Boolean));
  }

  /** Asks for 24 refunds at once, which all throw. That is enough to open some instance's breaker. */
  async function breakTool() {
    const sessions = Array.from({ length: 24 }, () => `broken-${++broken}`);
    for (const { session, callId } of await request("broken", sessions)) {
      const send = (path) => ask(path, { "x-staff": "desk" }, { session, callId });
      await until(`${session} is decided`, async () => {
        const { result } = await send("/approve");
        return result?.status === "waiting" ? (await send("/reject")).result : result;
      });
    }
  }
  async function keepBreaking() {
    while (served < CUSTOMERS) await breakTool();
    isOver = true;
  }

  async function customers() {
    while (begun < CUSTOMERS) {
      await serve(++begun);
      served++;
    }
  }

  const reached = (share) => until("customers are served", () => served >= share * CUSTOMERS);
  async function killInstances() {
    const restarts = [];
    for (const share of Array.from({ length: KILLS }, () => Math.random() * 0.7).sort()) {
      await reached(share);
      const live = () => instances.filter(({ child }) => !child.killed);
      await until("two instances are up", () => live().length > 1);
      const victim = anyOf(live());
      victim.child.kill("SIGKILL");
      if (served < CUSTOMERS) kills++;
      restarts.push(startInstance(url).then((fresh) => Object.assign(victim, fresh)));
    }
    await Promise.all(restarts);
  }
  const crashDatabase = () => reached(0.4).then(postgres.crash).then(postgres.start);

  const reading = readQueue();
  // With nobody else's success in between, these errors would open a breaker that all shared.
  await breakTool();
  const start = performance.now();
  const serving = Promise.all(Array.from({ length: AT_ONCE }, customers));
  const faults = hasFaults ? [killInstances(), crashDatabase()] : [];
  const timing = serving.then(() => (performance.now() - start) / 1000);
  const [seconds] = await Promise.all([timing, reading, keepBreaking(), ...faults]);

  const unsettled = () => pool.query("SELECT FROM bridle_sessions WHERE unsettled");
  await until("every session is settled", async () => (await unsettled()).rowCount === 0);
  for (const { child } of instances) child.kill("SIGTERM");
  for (const { exited } of instances) assert.deepEqual(await exited, [0, null]);

  const { refunds, endings, breakage } = await audit(pool, acknowledged);
  if (!hasFaults) assert.deepEqual([refunds, acknowledged.length], [CUSTOMERS, CUSTOMERS]);
  assert.ok(
    acknowledged.length >= CUSTOMERS / 4,
    "Too few approvals got through to show anything.",
  );
  const speed = `${(CUSTOMERS / seconds).toFixed(1)} customers a second`;
  console.log(`${title}: ${speed}, ${kills} kills, ${refunds} refunds, none past the price.`);
  console.log(`  ${acknowledged.length} acknowledged approvals, none lost. Calls ended:`, endings);
  console.log("  For the customer who breaks the tool:", breakage);
}

/** The database refuses the refunds of the customer "broken", so the tool throws for that one. */
async function createShop(pool) {
  await pool.query(`CREATE TABLE orders (customer text, id integer, price integer, refunded integer DEFAULT 0);
    CREATE TABLE refunds (
      call_id text, customer text CHECK (customer <> 'broken'), order_id integer, amount integer)`);
  const customers = ["a", "broken", ...Array.from({ length: CUSTOMERS }, (_, index) => index + 1)];
  await pool.query("INSERT INTO orders SELECT unnest($1::text[]), 4812, $2", [customers, PRICE]);
}

async function audit(pool, acknowledged) {
  const refunds = (await pool.query("TABLE refunds")).rows;
  const overpaid = "SELECT customer FROM refunds GROUP BY customer HAVING sum(amount) > $1";
  const { rows: tooMuch } = await pool.query(overpaid, [PRICE]);
  assert.deepEqual(tooMuch, [], "An order was refunded past its price.");
  const paid = new Set(refunds.map(({ call_id: id }) => id));
  const paidCustomers = new Set(refunds.map(({ customer }) => customer));

  const { rows } = await pool.query("SELECT event FROM bridle_events");
  const events = rows.map(({ event }) => JSON.parse(event));
  const ofType = (type, prefix = "chat-") =>
    events.filter((event) => event.type === type && event.session.startsWith(prefix));
  const [approvals, ends] = [ofType("approval_answered"), ofType("call_finished")];
  const sessions = Array.from({ length: CUSTOMERS }, (_, index) => sessionsOf(index + 1)).flat();
  const ended = ends.map(({ session }) => session);
  assert.deepEqual(ended.sort(), sessions.sort(), "A call has no ending, or two.");
  for (const { session, callId, by, status } of acknowledged) {
    const isApproved = approvals.some((each) => each.callId === callId && each.by === by);
    const hasEnded = ends.some((each) => each.callId === callId && each.status === status);
    assert.ok(isApproved && hasEnded, `The approval in ${session} was lost.`);
  }
  for (const { call_id: id } of refunds) {
    const isApproved = approvals.some(({ callId }) => callId === id);
    assert.ok(isApproved, `${id} was paid with no approval in the journal.`);
  }
  const endings = {};
  for (const { session, callId, status, code = status, output } of ends) {
    if (status === "ok") assert.ok(paid.has(callId), `${session} ended well, and was not paid.`);
    if (status === "refused") {
      assert.ok(!paid.has(callId), `${session} was refused, and paid.`);
      const isRepeat = code === "denied" && paidCustomers.has(customerOf(session));
      assert.ok(isRepeat, `${session} was refused: ${output}`);
    }
    endings[code] = (endings[code] ?? 0) + 1;
  }
  const ofBroken = ["call_finished", "call_postponed"].flatMap((type) => ofType(type, "broken-"));
  const breakage = {
    errors: ofBroken.filter(({ status }) => status === "error").length,
    rests: ofBroken.filter((event) => RESTING.test(JSON.stringify(event))).length,
  };
  assert.ok(breakage.rests > 0, "No breaker opened for the customer who breaks the tool.");
  return { refunds: refunds.length, endings, breakage };
}

/** One customer whom the staff refuse, and each kind of bad request. */
async function checkStatuses(instance) {
  const [body, staff] = [{ session: "trial", prompt: "Refund 4812." }, { "x-staff": "desk" }];
  const { lines } = await send(instance, "/chat", { "x-customer": "a" }, body);
  assert.deepEqual(lines[0], { delta: "I will ask our staff." });
  for (const [status, ...request] of [
    [400, "/chat", { "x-customer": "a" }, { session: 7 }],
    [400, "/chat", { "x-customer": "a" }, { ...body, session: "a\0" }],
    [401, "/queue", { "x-customer": "a" }],
    [403, "/chat", { "x-customer": "b" }, body],
    [404, "/", staff],
  ]) {
    assert.equal((await send(instance, ...request)).status, status);
  }
  const [{ session, callId }] = (await send(instance, "/queue", staff)).result;
  const { result } = await send(instance, "/reject", staff, { session, callId });
  assert.deepEqual([result.status, result.reason], ["refused", "done"]);
}

async function startInstance(DATABASE_URL) {
  const options = { cwd: project, env: { DATABASE_URL, PORT: 0, LEASE_MS } };
  const child = spawn(process.execPath, ["service.mjs"], options);
  children.add(child);
  let log = "";
  child.stderr.on("data", (text) => {
    log = (log + text).slice(-2000);
  });
  const exited = once(child, "exit").finally(() => {
    assert.ok(child.killed, `An instance ended by itself:\n${log}`);
  });
  const [line] = await once(child.stdout, "data");
  return { child, exited, port: /^Listening on (\d+)/.exec(line)[1] };
}

async function send({ child, port }, path, headers, body) {
  if (child.killed) throw new Error("The instance is down.");
  const request = { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) };
  const response = await fetch(`http://127.0.0.1:${port}${path}`, request);
  const lines = (await response.text()).trim().split("\n").map(JSON.parse);
  return { status: response.status, lines, ...lines.at(-1) };
}

async function until(what, holds) {
  const start = performance.now();
  for (let wait = 10; !(await holds()); wait = Math.min(wait * 1.5, 200)) {
    assert.ok(performance.now() - start < STUCK_MS, `Gave up waiting until ${what}.`);
    await sleep(wait);
  }
}
