// npm run check -- service CUSTOMERS
// Runs the manual's service on a real PostgreSQL: one instance, four, and four that are killed at
// random while the database crashes once. Its refunds table has no unique key, so a repeat would show.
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
/** A wait that lasts this long is a fault. */
const STUCK_MS = 120_000;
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
  await pool.query("CREATE TABLE refunds (call_id text, customer text, order_id integer)");
  const instances = await Promise.all(Array.from({ length: size }, () => startInstance(url)));
  const ask = (...request) => send(anyOf(instances), ...request).catch(() => ({}));
  await checkStatuses(instances[0]);

  const queue = { calls: [], readAt: 0 };
  const acknowledged = [];
  let [begun, served, kills] = [0, 0, 0];

  async function readQueue() {
    while (served < CUSTOMERS) {
      const readAt = performance.now();
      const { result } = await ask("/queue", { "x-staff": "desk" });
      if (result) Object.assign(queue, { calls: result, readAt });
      await sleep(50);
    }
  }

  /** Asks for a refund, and may ask for news. Then two of the staff approve it at the same moment. */
  async function serve(id) {
    const session = `chat-${id}`;
    for (const prompt of ["Refund 4812.", "Any news?"].slice(0, 1 + (id % 2))) {
      const talk = () => ask("/chat", { "x-customer": id }, { session, prompt });
      await until(`${session} is answered`, async () => (await talk()).result);
    }
    const askedAt = performance.now();
    await until("the queue is read", () => queue.readAt > askedAt);
    const { callId } = queue.calls.find((call) => call.session === session) ?? {};
    if (!callId) return;
    const approve = async (by) => {
      const { result } = await ask("/approve", { "x-staff": by }, { session, callId });
      if (["ok", "error"].includes(result?.status)) acknowledged.push({ ...result, session, by });
      return result && result.status !== "waiting";
    };
    const both = () => Promise.all(["desk-1", "desk-2"].map(approve));
    await until(`${session} is decided`, async () => (await both()).some(Boolean));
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

  const start = performance.now();
  const serving = Promise.all(Array.from({ length: AT_ONCE }, customers));
  const faults = hasFaults ? [killInstances(), crashDatabase()] : [];
  const timing = serving.then(() => (performance.now() - start) / 1000);
  const [seconds] = await Promise.all([timing, readQueue(), ...faults]);

  const unsettled = () => pool.query("SELECT FROM bridle_sessions WHERE unsettled");
  await until("every session is settled", async () => (await unsettled()).rowCount === 0);
  for (const { child } of instances) child.kill("SIGTERM");
  for (const { exited } of instances) assert.deepEqual(await exited, [0, null]);

  const { refunds, endings } = await audit(pool, acknowledged);
  if (!hasFaults) assert.deepEqual([refunds, acknowledged.length], [CUSTOMERS, CUSTOMERS]);
  assert.ok(
    acknowledged.length >= CUSTOMERS / 4,
    "Too few approvals got through to show anything.",
  );
  const speed = `${(CUSTOMERS / seconds).toFixed(1)} customers a second`;
  console.log(`${title}: ${speed}, ${kills} kills, ${refunds} refunds, none twice.`);
  console.log(`  ${acknowledged.length} acknowledged approvals, none lost. Calls ended:`, endings);
}

async function audit(pool, acknowledged) {
  const refunds = (await pool.query("TABLE refunds")).rows;
  const paid = new Set(refunds.map(({ customer }) => `chat-${customer}`));
  assert.equal(paid.size, refunds.length, "A refund was paid twice.");

  const { rows } = await pool.query("SELECT event FROM bridle_events WHERE session LIKE 'chat-%'");
  const events = rows.map(({ event }) => JSON.parse(event));
  const ofType = (type) => events.filter((event) => event.type === type);
  const [approvals, ends] = [ofType("approval_answered"), ofType("call_finished")];
  assert.equal(
    new Set(ends.map(({ session }) => session)).size,
    CUSTOMERS,
    "A call has no ending.",
  );
  assert.equal(ends.length, CUSTOMERS, "A call ended twice.");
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
  for (const { session, status, code = status } of ends) {
    if (status === "ok") assert.ok(paid.has(session), `${session} ended well, and was not paid.`);
    if (status === "refused") assert.ok(!paid.has(session), `${session} was refused, and paid.`);
    endings[code] = (endings[code] ?? 0) + 1;
  }
  return { refunds: refunds.length, endings };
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
