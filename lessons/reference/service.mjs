// A refund service. Start as many instances as you like on one database.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { createHarness, defineTool, postgresJournal, scriptedModel } from "bridle-kernel";
import pg from "pg";

const { DATABASE_URL, PORT = 8080, LEASE_MS = 15_000 } = process.env;
const timeouts = { connectionTimeoutMillis: 10_000, query_timeout: 10_000 };
const pool = new pg.Pool({ connectionString: DATABASE_URL, ...timeouts });
// Without a listener, a restart of the database would end this process.
pool.on("error", (error) => console.error(error.message));

const refund = defineTool({
  name: "refund",
  description: "Pays back some of an order's price, in cents.",
  inputSchema: {
    type: "object",
    properties: { order: { type: "integer" }, amount: { type: "integer", minimum: 1 } },
    required: ["order", "amount"],
  },
  risk: "L3",
  // The policy is asked once more when no other refund is running, on any instance.
  maxConcurrent: 1,
  async policy({ order, amount }, { principal }) {
    const query = "SELECT price - refunded AS rest FROM orders WHERE customer = $1 AND id = $2";
    const [{ rest } = { rest: 0 }] = (await pool.query(query, [principal.id, order])).rows;
    if (amount > rest) return { verdict: "deny", reason: `only ${rest} can be refunded` };
  },
  async run({ order, amount }, { principal, callId }) {
    await pool.query(
      `WITH noted AS (INSERT INTO refunds VALUES ($1, $2, $3, $4))
       UPDATE orders SET refunded = refunded + $4 WHERE customer = $2 AND id = $3`,
      [callId, principal.id, order, amount],
    );
    return `Refunded ${amount} of order ${order}.`;
  },
});
// For a real model, use createModel("PROVIDER/ID").
const model = scriptedModel([
  {
    text: "I will ask our staff.",
    calls: [{ name: "refund", arguments: { order: 4812, amount: 80 } }],
  },
  ...Array(50).fill({ text: "Thank you for waiting." }),
]);
const journal = postgresJournal(pool, { leaseMs: Number(LEASE_MS) });
const harness = createHarness({ tools: [refund], model, journal });

/** Holds a session for one request only, so that any instance can serve the next. */
async function withSession(name, options, work) {
  const chat = harness.session(name, options);
  await chat.ready;
  const result = await work(chat).finally(() => chat.close());
  if (result.unstored) throw new Error(result.unstored);
  return result;
}

// Each route names the header that says who is calling, and the fields that its body needs.
const routes = {
  "POST /chat": ["x-customer", ["session", "prompt"], talk],
  "GET /queue": ["x-staff", [], () => harness.pending()],
  "POST /approve": ["x-staff", ["session", "callId"], approve],
  "POST /reject": ["x-staff", ["session", "callId"], reject],
};

function talk(id, { session, prompt }, send) {
  const onEvent = (event) => event.type === "text_delta" && send({ delta: event.text });
  async function run(chat) {
    // A new prompt would close a call that a crash cut off before it came to wait.
    if (chat.pending().length === 0) await chat.resume();
    return chat.run(prompt, { keepWaiting: true, onEvent });
  }
  return withSession(session, { principal: { id }, owner: id }, run);
}

function approve(by, { session, callId }) {
  return withSession(session, {}, (chat) => chat.approve(callId, { by, keepWaiting: true }));
}

function reject(by, { session, callId }) {
  return withSession(session, {}, (chat) => chat.reject(callId, { by }));
}

const STATUSES = {
  bad_request: 400,
  no_login: 401,
  wrong_principal: 403,
  no_route: 404,
  session_busy: 409,
  session_closed: 409,
};
const problem = (code) => Object.assign(new Error(code), { code });

async function answer(request, send) {
  const [header, fields, handle] = routes[`${request.method} ${request.url}`] ?? [];
  if (!handle) throw problem("no_route");
  if (!request.headers[header]) throw problem("no_login");
  const body = await text(request)
    .then(JSON.parse)
    .catch(() => null);
  const isText = (field) => typeof body?.[field] === "string" && body[field] !== "";
  if (!fields.every(isText)) throw problem("bad_request");
  if (body?.session && !/^[\w-]{1,64}$/.test(body.session)) throw problem("bad_request");
  return handle(request.headers[header], body, send);
}

// A response is lines of JSON. The last has `result` or `error`.
const server = createServer(async (request, response) => {
  const send = (value) => response.write(`${JSON.stringify(value)}\n`);
  response.setHeader("content-type", "application/x-ndjson");
  try {
    send({ result: await answer(request, send) });
  } catch (error) {
    const status = STATUSES[error.code];
    if (!status) console.error(error.message);
    if (!response.headersSent) response.statusCode = status ?? 503;
    send({ error: status ? error.code : "unavailable" });
  }
  response.end();
});
server.listen(Number(PORT), "127.0.0.1", () =>
  console.log(`Listening on ${server.address().port}`),
);

// Until it is told to stop, each instance carries on what a dead one left.
const stopping = new AbortController();
for (const name of ["SIGTERM", "SIGINT"]) process.once(name, () => stopping.abort());
const log = (error) => console.error(error.message);
while (!stopping.signal.aborted) {
  for (const name of (await harness.unfinished().catch(log)) ?? []) {
    await withSession(name, {}, (chat) => chat.resume()).catch(log);
  }
  await sleep(Number(LEASE_MS), undefined, { signal: stopping.signal }).catch(() => {});
}

await once(server.close(), "close");
await harness.close().finally(() => pool.end());
