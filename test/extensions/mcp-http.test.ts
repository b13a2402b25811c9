import assert from "node:assert/strict";
import { once } from "node:events";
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

/** `special` sees each request first, and returns something if it has dealt with it. */
async function connect(t, special, { headers, clock } = {}) {
  const [seen, notices] = [[], []];
  const server = createServer(async (request, response) => {
    const message = { method: request.method, ...JSON.parse((await text(request)) || "{}") };
    seen.push({ ...message, headers: request.headers });
    if (special(seen.at(-1), response, seen)) return;
    if (message.id === undefined) return response.writeHead(message.jsonrpc ? 202 : 405).end();
    response.writeHead(200, { "mcp-session-id": `s${seen.length}` }).end(answer(message));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const value = { s: { url: `http://127.0.0.1:${server.address().port}/mcp`, headers } };
  const extension = await load([{ value, source: "test" }], {
    clock,
    notify: (line) => notices.push(line),
  });
  const harness = createHarness({ extensions: [extension], settings: { mode: "auto" } });
  t.after(async () => {
    await harness.close();
    server.close().closeAllConnections();
  });
  const all = (method) => seen.filter((each) => each.method === method);
  return { harness, notices, all, pay: (...rest) => harness.call("mcp__s__pay", ...rest) };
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

test("a refusal says that there is no OAuth, and a redirect is not followed", async (t) => {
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
