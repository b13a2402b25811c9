import assert from "node:assert/strict";
import { test } from "node:test";
import { classify } from "../../../src/adapters/models/errors.ts";
import { complete, createModel, failover, ModelError } from "../../../src/index.ts";
import { hastyClock, manualClock } from "../../support/clock.ts";
import { setUp } from "../../support/harness.ts";
import { refusal, says, serve, sse } from "../../support/server.ts";

test("the body outranks the status", () => {
  const rows = [
    [429, { type: "insufficient_quota" }, "quota"],
    [400, { message: "Your credit balance is too low" }, "quota"],
    [
      429,
      { message: "quota and billing", details: [{ quotaId: "RequestsPerMinute" }] },
      "rate_limit",
    ],
    [429, { message: "quota and billing", details: [{ quotaId: "RequestsPerDay" }] }, "quota"],
    [500, { message: "Context size has been exceeded" }, "overflow"],
    [
      413,
      { message: "Request too large on tokens per min", code: "rate_limit_exceeded" },
      "bad_request",
    ],
    [400, { code: "1261", message: "Prompt 超长" }, "overflow"],
    [400, "The model is loaded with context length of only 4096 tokens", "overflow"],
    [400, "Cannot truncate prompt with n_keep (5000) >= n_ctx (4096)", "overflow"],
    [413, "<html>Request Entity Too Large</html>", "overflow"],
    [429, { code: "1113", message: "余额不足" }, "quota"],
    [429, { code: "insufficient_quota", message: "See /error-code#token-limit" }, "rate_limit"],
    [400, { code: "tool_use_failed" }, "transient"],
    [200, { code: 401, message: "no" }, "authentication"],
    [200, { type: "overloaded_error" }, "transient"],
    [404, { message: "no such model" }, "bad_request"],
  ];
  for (const [status, error, kind] of rows) {
    assert.equal(
      classify("m", { status, body: JSON.stringify([{ error }]) }, 0).kind,
      kind,
      JSON.stringify(error),
    );
  }
});

async function ask(t, replies, options = {}) {
  const [server, clock] = [await serve(t, replies), hastyClock()];
  const model = createModel("vllm/x", {
    baseUrl: server.url,
    apiKey: "my-test-key",
    clock,
    ...options,
  });
  const { harness, all } = setUp({ model });
  return { ...(await harness.run("go")), all, waits: clock.waits, count: server.requests.length };
}

test("what can succeed is retried three times, with a wait that doubles", async (t) => {
  const { reason, waits, count } = await ask(t, [{ status: 502, chunks: ["<html>"] }]);
  assert.deepEqual([reason, count, waits], ["model_error", 4, [500, 1000, 2000]]);
});

test("Retry-After is honoured in each of its forms, up to a minute", async (t) => {
  const forms = [
    { "retry-after-ms": "70" },
    { "retry-after": "1.5" },
    { "retry-after": new Date(9000).toUTCString() },
  ];
  assert.deepEqual(
    (await ask(t, [...forms.map((headers) => refusal(429, {}, headers)), says("ok")])).waits,
    [70, 1500, 9000],
  );
  assert.match(
    (await ask(t, [refusal(429, {}, { "retry-after": "61" }), says("ok")])).detail,
    /wait of 61 s/,
  );
});

test("a bad key is tried once and never shown, and a redirect is not followed", async (t) => {
  const { count, detail } = await ask(t, [refusal(401, { message: "Bad key my-test-key" })]);
  assert.deepEqual([count, detail], [1, "vllm/x refused the key (HTTP 401): Bad key [masked]."]);
  const elsewhere = await serve(t, [says("ok")]);
  await ask(t, [{ status: 307, headers: { location: elsewhere.url } }]);
  assert.deepEqual(elsewhere.requests, []);
});

test("an error in mid-stream voids the text so far", async (t) => {
  const broken = sse(
    { choices: [{ delta: { content: "Hal" } }] },
    { error: { message: "upstream died" } },
  );
  const { text, all } = await ask(t, [broken, says("Whole.")]);
  assert.deepEqual([text, all("turn_restarted").length], ["Whole.", 1]);
});

test("a stream that goes silent is given up", async (t) => {
  const { detail } = await ask(t, [{ chunks: [": hi\n\n"], ending: "hang" }], {
    idleTimeoutMs: 1000,
  });
  assert.match(detail, /sent nothing for 1 s/);
});

test("failover rests a model that is down, returns to it, and lists every cause", async () => {
  const [clock, up, asked] = [manualClock(), { a: false, b: true }, []];
  const model = (name) => ({
    name,
    async stream() {
      asked.push(name);
      if (!up[name]) throw new ModelError("transient", `${name} is down`);
      return { blocks: [{ type: "text", text: name }] };
    },
  });
  const chain = failover([model("a"), model("b")], { clock });
  for (const _ of [1, 2, 3, 4]) await complete(chain, "hi");
  assert.equal(asked.join(""), "abababb");
  up.b = false;
  await assert.rejects(complete(chain, "hi"), /a is down\n- b is down/);
  up.a = true;
  await clock.advance(60_000);
  assert.equal((await complete(chain, "hi")).text, "a");
});

test("what the model wrote does not decide an error's class", () => {
  const body = JSON.stringify({
    error: { code: "tool_use_failed", failed_generation: "my usage limit" },
  });
  assert.equal(classify("m", { status: 400, body }, 0).kind, "transient");
});

test("an empty answer is retried, and if it stays empty is taken for an overflow", async (t) => {
  assert.equal((await ask(t, ["", says("ok")])).reason, "done");
  assert.match((await ask(t, [""])).detail, /context window.*compacted/);
});

test("a fallback whose window is too small does not end the chain", async () => {
  const failing = (name, kind) => ({
    name,
    stream: () => Promise.reject(new ModelError(kind, kind)),
  });
  const last = { name: "c", stream: async () => ({ blocks: [{ type: "text", text: "c" }] }) };
  assert.equal(
    (await complete(failover([failing("a", "quota"), failing("b", "overflow"), last]), "hi")).text,
    "c",
  );
});

test("an answer without end is given up at 100 MB", async (t) => {
  const { detail, count } = await ask(t, [{ chunks: Array(101).fill(`: ${"x".repeat(1e6)}\n`) }]);
  assert.deepEqual([count, detail], [1, "vllm/x sent an endless answer."]);
});

test("a rate limit that names no wait is tried until a minute has passed", async (t) => {
  const { reason, waits } = await ask(t, [refusal(429, { message: "Slow down" })]);
  const total = (list) => list.reduce((sum, each) => sum + each, 0);
  assert.equal(reason, "model_error");
  assert.ok(total(waits) >= 60_000 && total(waits.slice(0, -1)) < 60_000, String(waits));
  const named = await ask(t, [refusal(429, {}, { "retry-after": "0" })]);
  assert.equal(named.count, 4);
});
