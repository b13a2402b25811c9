import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { load } from "../../src/extensions/mcp/index.ts";
import { createHarness } from "../../src/index.ts";
import { systemClock } from "../../src/kernel/clock.ts";

const marked = (type) => ({ type: "object", properties: { to: { type, "x-mcp-header": "To" } } });
const RESULTS = {
  initialize: { protocolVersion: "2025-11-25", capabilities: { tools: {} } },
  "server/discover": { supportedVersions: ["2026-07-28"], capabilities: { tools: {} } },
  "tools/list": {
    tools: [
      { name: "pay", inputSchema: marked("string") },
      { name: "bad", inputSchema: marked("array") },
    ],
  },
  "tools/call": { content: [{ type: "text", text: "paid" }] },
};
const STREAM = { "content-type": "text/event-stream" };
const answer = ({ id, method }) => JSON.stringify({ jsonrpc: "2.0", id, result: RESULTS[method] });
const older = ({ method }, response) =>
  method === "server/discover" && response.writeHead(400).end();
const reply = ({ id }, response, fields, status = 200) =>
  response.writeHead(status).end(JSON.stringify({ jsonrpc: "2.0", id, ...fields }));
const event = (method, params) => `data: ${JSON.stringify({ jsonrpc: "2.0", method, params })}\n\n`;
const CHANGED = event("notifications/tools/list_changed");
const listOf = (name, more) => ({ tools: [{ name, inputSchema: { type: "object" }, ...more }] });
const BACKOFF = [1_000, 2_000, 4_000, 8_000, 16_000, 30_000, 30_000, 30_000];

/** The pauses in `skipped` pass at once, and are noted. No other timer ever fires. */
function skippingClock(skipped = [1, 250, ...BACKOFF]) {
  const waits = [];
  let isStarting = true;
  const clock = {
    time: 0,
    waits,
    now: () => clock.time,
    random: () => 0,
    after(ms, action) {
      // The first timer of 2 s is the deadline of the modern greeting.
      if (ms === 2_000 && isStarting) isStarting = false;
      else if (skipped.includes(ms)) setImmediate(action, waits.push(ms));
      return () => {};
    },
  };
  return clock;
}

/** `special` sees each request first, and returns something if it has dealt with it. */
async function connect(t, special, { headers, clock, tools } = {}) {
  const [seen, notices] = [[], []];
  const events = new EventEmitter();
  const server = createServer(async (request, response) => {
    const message = { method: request.method, ...JSON.parse((await text(request)) || "{}") };
    seen.push({ ...message, headers: request.headers, url: request.url });
    if (special(seen.at(-1), response, seen)) return;
    if (message.id === undefined) return response.writeHead(message.jsonrpc ? 202 : 405).end();
    response.writeHead(200, { "mcp-session-id": `s${seen.length}` }).end(answer(message));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const value = { s: { url: `http://127.0.0.1:${server.address().port}/mcp`, headers, tools } };
  const extension = await load([{ value, source: "test" }], {
    clock,
    notify: (line) => events.emit("news", notices.push(line)),
    front: { capabilities: {}, notify: () => events.emit("news") },
  });
  const harness = createHarness({ extensions: [extension], settings: { mode: "auto" } });
  t.after(async () => {
    await harness.close();
    server.close().closeAllConnections();
  });
  const all = (method) => seen.filter((each) => each.method === method);
  const pay = (...rest) => harness.call("mcp__s__pay", ...rest);
  const has = (name) => harness.tools.list().some((tool) => tool.name === `mcp__s__${name}`);
  async function until(isSo) {
    while (!isSo()) await once(events, "news");
  }
  return { harness, server, notices, all, pay, has, until };
}

test("a modern server gets our headers, and an argument stays text in its header", async (t) => {
  const headers = { Authorization: "Bearer ${NOT_SET_HERE:-open}", Other: "${NOT_SET_HERE}" };
  const got = await connect(t, () => false, { headers });
  assert.equal((await got.pay({ to: "a\r\nb: é" })).output, "paid");
  const sent = got.all("tools/call")[0].headers;
  assert.deepEqual(
    ["authorization", "mcp-protocol-version", "mcp-name", "mcp-param-to", "mcp-session-id"].map(
      (name) => sent[name],
    ),
    [
      "Bearer open",
      "2026-07-28",
      "pay",
      `=?base64?${Buffer.from("a\r\nb: é").toString("base64")}?=`,
      undefined,
    ],
  );
  assert.match(got.notices.join(), /NOT_SET_HERE\}, which is not set.*"bad" has an x-mcp-header/);
});

test("in the modern era a call is cancelled by closing its stream", async (t) => {
  const cancel = new AbortController();
  let closed: Promise<unknown> | undefined;
  const got = await connect(t, ({ method }, response) => {
    if (method !== "tools/call") return false;
    closed = once(response, "close");
    cancel.abort();
    return true;
  });
  assert.equal((await got.pay({}, { signal: cancel.signal })).code, "aborted");
  await closed;
  assert.deepEqual(got.all("notifications/cancelled"), []);
});

test("an older server's stream is resumed, and its session is ended", async (t) => {
  const got = await connect(t, (message, response, seen) => {
    if (message.method === "tools/call")
      return response.writeHead(200, STREAM).end("id: 7\nretry: 1\ndata:\n\n");
    if (message.headers["last-event-id"] !== "7") return older(message, response);
    const call = seen.find(({ method }) => method === "tools/call");
    return response.writeHead(200, STREAM).end(`data: ${answer(call)}\n\n`);
  });
  assert.equal((await got.pay()).output, "paid");
  await got.harness.close();
  assert.equal(got.all("DELETE")[0].headers["mcp-session-id"], "s2");
});

test("a call is sent again after its session expired, and not after its connection broke", async (t) => {
  const faults = [
    (response) => response.writeHead(404).end(),
    () => false,
    (response) => response.destroy(),
  ];
  const got = await connect(t, (message, response) =>
    message.method === "tools/call" ? faults.shift()?.(response) : older(message, response),
  );
  assert.deepEqual([(await got.pay()).output, got.all("initialize").length], ["paid", 2]);
  assert.deepEqual([(await got.pay()).status, got.all("tools/call").length], ["error", 3]);
  assert.equal((await got.pay()).output, "paid");
});

test("an older server that ignores the modern greeting still starts", async (t) => {
  const clock = {
    ...systemClock,
    after: (ms, action) => {
      if (ms === 2_000) setImmediate(action);
      return () => {};
    },
  };
  const got = await connect(t, ({ method }) => method === "server/discover", { clock });
  assert.equal((await got.pay()).output, "paid");
});

test("a refusal says that there is no OAuth, and a circle of redirects ends", async (t) => {
  const refused = await connect(t, (_, response) => response.writeHead(401).end());
  assert.match(refused.notices.join(), /HTTP 401.*no OAuth/);
  const moved = await connect(t, (_, response) =>
    response.writeHead(307, { location: "/there" }).end(),
  );
  assert.match(moved.notices.join(), /HTTP 307/);
});

test("all the calls that meet an expired session are sent again", async (t) => {
  const refused = [];
  const got = await connect(t, (message, response) => {
    if (message.method !== "tools/call") return older(message, response);
    if (message.headers["mcp-session-id"] !== "s2") return false;
    if (refused.push(response) === 3) for (const each of refused) each.writeHead(404).end();
    return true;
  });
  const results = await Promise.all([got.pay(), got.pay(), got.pay()]);
  assert.deepEqual(
    results.map(({ output }) => output),
    ["paid", "paid", "paid"],
  );
});

test("a 404 starts a new session, also when its body repeats the request's id", async (t) => {
  const got = await connect(t, (message, response) => {
    if (message.method !== "tools/call") return older(message, response);
    const isOld = message.headers["mcp-session-id"] === "s2";
    return isOld && reply(message, response, { error: { code: -32001, message: "Who?" } }, 404);
  });
  assert.deepEqual([(await got.pay()).output, got.all("initialize").length], ["paid", 2]);
});

for (const [refused, sessions] of [
  [["tools/call"], 1],
  [["tools/call", "ping"], 2],
]) {
  test(`a 400 for ${refused.join(" and ")} keeps its message, and repeats no call`, async (t) => {
    let isRefusing = true;
    const error = { code: -32000, message: "Too odd" };
    const got = await connect(t, (message, response) =>
      isRefusing && refused.includes(message.method)
        ? reply({ id: null }, response, { error }, 400)
        : older(message, response),
    );
    assert.match((await got.pay()).output, /Too odd/);
    assert.equal(got.all("tools/call").length, 1);
    isRefusing = false;
    assert.deepEqual([(await got.pay()).output, got.all("initialize").length], ["paid", sessions]);
  });
}

for (const [what, faults, output, waits] of [
  ["outlasts a 503 and a broken connection", [503, "break"], /^paid$/, [1_000, 2_000]],
  ["gives up in the end", Array(20).fill(503), /HTTP 503, after 8 retries/, BACKOFF],
  ["ends at a 404", [404], /ended without a result/, []],
]) {
  test(`resuming ${what}, and the call is sent once`, async (t) => {
    const clock = skippingClock();
    const special = (message, response, seen) => {
      if (message.method === "tools/call")
        return response.writeHead(200, STREAM).end("id: 7\nretry: 1\ndata:\n\n");
      if (message.headers["last-event-id"] !== "7") return older(message, response);
      const fault = faults.shift();
      if (fault) return fault === "break" ? response.destroy() : response.writeHead(fault).end();
      const call = seen.find(({ method }) => method === "tools/call");
      return response.writeHead(200, STREAM).end(`data: ${answer(call)}\n\n`);
    };
    const got = await connect(t, special, { clock });
    assert.match((await got.pay()).output, output);
    assert.deepEqual([got.all("tools/call").length, clock.waits], [1, [1, ...waits]]);
  });
}

/** A server that announces changes on `method`, whose requests `onListen` answers. */
const announcing = (method, onListen, list) => (message, response) => {
  if (message.method === method) return onListen(response) ?? true;
  if (message.method === "tools/list") return reply(message, response, { result: list() });
  if (method === "GET" || message.method !== "server/discover") return older(message, response);
  const result = { ...RESULTS[message.method], capabilities: { tools: { listChanged: true } } };
  return reply(message, response, { result });
};
const SUBSCRIBED = event("notifications/subscriptions/acknowledged", {
  notifications: { toolsListChanged: true },
});

for (const [method, news] of [
  ["GET", CHANGED],
  ["subscriptions/listen", SUBSCRIBED],
]) {
  test(`a change is still seen after a 503 on ${method}`, async (t) => {
    let tries = 0;
    const onListen = (response) =>
      ++tries < 3 ? response.writeHead(503).end() : response.writeHead(200, STREAM).write(news);
    const list = () => listOf(tries < 3 ? "pay" : "refund");
    const got = await connect(t, announcing(method, onListen, list), { clock: skippingClock() });
    await got.until(() => got.has("refund"));
    assert.deepEqual([tries, got.notices], [3, []]);
  });

  test(`endless 503s on ${method} end in a notice, and calls go on`, async (t) => {
    const refuse = (response) => response.writeHead(503).end();
    const clock = skippingClock();
    const got = await connect(
      t,
      announcing(method, refuse, () => listOf("pay")),
      { clock },
    );
    await got.until(() => got.notices.length > 0);
    assert.match(got.notices.join(), /cannot announce its changes: it answered HTTP 503/);
    assert.deepEqual([clock.waits, (await got.pay()).output], [BACKOFF, "paid"]);
  });
}

test("a flood of notices costs few listings, and a change during a listing is seen", async (t) => {
  const [opened, names] = [new EventEmitter(), ["pay", "stale", "last"]];
  const opening = once(opened, "stream");
  const onListen = (response) => opened.emit("stream", response.writeHead(200, STREAM));
  const list = () => {
    if (names[0] === "stale") stream.write(CHANGED);
    return listOf(names.shift() ?? "last");
  };
  const special = announcing("GET", (response) => void onListen(response), list);
  const got = await connect(t, special, { clock: skippingClock() });
  const [stream] = await opening;
  stream.write(CHANGED.repeat(10_000));
  await got.until(() => got.has("last"));
  assert.ok(got.all("tools/list").length < 20, `${got.all("tools/list").length} listings`);
});

for (const status of [307, 308]) {
  test(`a ${status} is followed with the headers, but only within the origin`, async (t) => {
    const headers = { Authorization: "Bearer t" };
    const to = (location) => (message, response) =>
      message.url === "/mcp" && response.writeHead(status, { location }).end();
    const near = await connect(t, to("/mcp/"), { headers });
    assert.equal((await near.pay()).output, "paid");
    const { url, headers: sent } = near.all("tools/call").at(-1);
    assert.deepEqual([url, sent.authorization], ["/mcp/", "Bearer t"]);

    const other = await connect(t, () => false);
    const location = `http://127.0.0.1:${other.server.address().port}/mcp/`;
    const far = await connect(t, to(location), { headers });
    assert.match(far.notices.join(), /HTTP 30\d.*within the origin/);
    assert.deepEqual([other.all("server/discover").length, other.all("initialize")], [1, []]);
  });
}

test("a server that cannot be reached is reported with the cause", async (t) => {
  const got = await connect(t, (_, response) => response.destroy());
  assert.match(got.notices.join(), /could not be reached \(other side closed/);
});

test("a result of an unknown type is an error", async (t) => {
  const result = { ...RESULTS["tools/call"], resultType: "later" };
  const got = await connect(
    t,
    (message, response) => message.method === "tools/call" && reply(message, response, { result }),
  );
  const { status, output } = await got.pay();
  assert.deepEqual([status, got.all("tools/call").length], ["error", 1]);
  assert.match(output, /unknown resultType "later"/);
});

test("a list is fetched again before a call once its ttlMs has passed", async (t) => {
  const clock = skippingClock([]);
  let result = { ...listOf("pay"), ttlMs: 100 };
  const special = (message, response) =>
    message.method === "tools/list" &&
    (result ? reply(message, response, { result }) : response.writeHead(503).end());
  const got = await connect(t, special, { clock, tools: { absent: { risk: "L1" } } });
  const payAt = async (time) => {
    clock.time = time;
    return [(await got.pay()).status, got.all("tools/list").length];
  };
  assert.deepEqual(await payAt(99), ["ok", 1]);
  assert.deepEqual(await payAt(100), ["ok", 2]);
  assert.equal(got.notices.length, 1);
  result = undefined;
  assert.deepEqual(await payAt(200), ["ok", 3]);
  result = { ...listOf("pay", { description: "New." }), ttlMs: 100 };
  assert.deepEqual([await payAt(200), got.all("tools/call").length], [["error", 4], 3]);
});

const MISMATCH = { error: { code: -32020, message: "Header mismatch" } };
const MORE = { result: { resultType: "input_required", requestState: "s" } };
for (const [what, answers, isChanged, output, calls, lists] of [
  ["is sent again after a new listing", [MISMATCH], false, /^paid$/, 2, 2],
  ["is not sent a third time", [MISMATCH, MISMATCH], false, /Header mismatch/, 2, 2],
  ["is not sent to a changed tool", [MISMATCH], true, /changed "pay"/, 1, 2],
  ["is not begun again after its first round", [MORE, MISMATCH], false, /Header mismatch/, 2, 1],
]) {
  test(`a call whose headers are refused ${what}`, async (t) => {
    const got = await connect(t, (message, response) => {
      if (message.method === "tools/list" && isChanged && answers.length === 0)
        return reply(message, response, { result: listOf("pay") });
      const next = message.method === "tools/call" && answers.shift();
      return next && reply(message, response, next, next.error ? 400 : 200);
    });
    assert.match((await got.pay()).output, output);
    assert.deepEqual([got.all("tools/call").length, got.all("tools/list").length], [calls, lists]);
  });
}

test("a result must fit the tool's outputSchema, unless it is an error", async (t) => {
  const numbered = { type: "object", properties: { n: { type: "number" } } };
  for (const [outputSchema, result, code] of [
    [numbered, { structuredContent: { n: 1 } }, "ok"],
    [numbered, { structuredContent: { n: "1" } }, "bad_output"],
    [numbered, {}, "bad_output"],
    [numbered, { isError: true }, "tool_error"],
    [{ $ref: "#/nowhere" }, {}, "ok"],
  ]) {
    const results = { "tools/list": listOf("pay", { outputSchema }), "tools/call": result };
    const got = await connect(t, (message, response) => {
      const own = results[message.method];
      return own && reply(message, response, { result: own });
    });
    const outcome = await got.pay();
    assert.equal(outcome.code ?? outcome.status, code, JSON.stringify(result));
  }
});

test("an idempotent call is not retried on a tool that a listing showed to have changed", async (t) => {
  const special = (message, response, seen) => {
    const result = { ...listOf("pay", { description: `${seen.length > 2}` }), ttlMs: 0 };
    return message.method === "tools/list" && reply(message, response, { result });
  };
  const got = await connect(t, special, { tools: { pay: { idempotent: true } } });
  assert.notEqual((await got.pay()).status, "ok");
  assert.deepEqual(got.all("tools/call"), []);
});
