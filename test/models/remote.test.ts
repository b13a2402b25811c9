import assert from "node:assert/strict";
import { test } from "node:test";
import { complete, createModel } from "../../src/index.ts";
import { hastyClock } from "../support/clock.ts";
import { setUp, tool } from "../support/harness.ts";
import {
  anthropicStream,
  chatStream,
  piece,
  refusal,
  responsesStream,
  says,
  serve,
} from "../support/server.ts";

const OK = anthropicStream([[{ type: "text", text: "ok" }]]);
const CALL = chatStream([piece(0, "a", "look", "{}")]);

async function start(t, spec, replies, { tools = [tool("look")], ...options } = {}) {
  const { url, requests } = await serve(t, replies);
  const usual = { baseUrl: url, apiKey: "test-key", env: {}, clock: hastyClock() };
  const model = createModel(spec, { ...usual, ...options });
  return { ...setUp({ model, tools }), model, requests };
}

test("a finish reason is a success only if it is known to be one, in every format", async (t) => {
  const text = [{ type: "message", content: [{ type: "output_text", text: "Half" }] }];
  const rows = [
    ["vllm/x", chatStream([{ content: "ok" }], "eos_token"), "done", 1],
    ["vllm/x", chatStream([{ content: "Half" }], "sensitive"), "model_error", 1],
    ["vllm/x", chatStream([{ content: "Half" }], "network_error"), "model_error", 4],
    ["vllm/x", chatStream([{ content: "Half" }], "MAX_TOKENS"), "truncated", 1],
    ["anthropic/x", anthropicStream([[{ type: "text", text: "Half" }]], "odd"), "model_error", 1],
    [
      "openai/x",
      JSON.stringify({ object: "response", status: "cancelled", output: text }),
      "model_error",
      1,
    ],
    ["openai/x", responsesStream(text, { status: "incomplete" }), "truncated", 1],
  ];
  for (const [spec, reply, ...expected] of rows) {
    const { harness, requests } = await start(t, spec, [reply]);
    assert.deepEqual([(await harness.run("go")).reason, requests.length], expected, reply);
  }
});

test("a refusal's explanation is shown", async (t) => {
  const reply = JSON.stringify({
    content: [],
    stop_reason: "refusal",
    stop_details: { explanation: "Not that." },
  });
  const { harness, all } = await start(t, "anthropic/x", [reply]);
  await harness.run("go");
  assert.match(all("notice")[0].text, /"refusal"\. Not that\./);
});

test("keep-alives hold a stream open for a while, but not for ever", async (t) => {
  for (const beat of [
    ": wait\n\n",
    "event: ping\ndata: {}\n\n",
    'data: {"choices":[]}\n\n',
    "\n",
  ]) {
    for (const [step, reason] of [
      [1, "done"],
      [1e6, "model_error"],
    ]) {
      let now = 0;
      const clock = { ...hastyClock(), now: () => (now += step) };
      // The padding keeps the beats from arriving in one chunk with the answer.
      const chunks = [...Array(4).fill(beat + "\n".repeat(70_000)), says("ok")];
      const { harness } = await start(t, "vllm/x", [{ chunks }], { clock });
      const result = await harness.run("go");
      assert.equal(result.reason, reason, beat);
      if (result.detail) assert.match(result.detail, /nothing but keep-alives/);
    }
  }
});

test("reasoning is on every earlier turn where it must be, and tags go back where they must", async (t) => {
  const assistants = async (spec, first) => {
    const { harness, requests } = await start(t, spec, [first, says("ok")]);
    for (const prompt of ["one", "two"]) await harness.run(prompt);
    return requests.at(-1).body.messages.filter(({ role }) => role === "assistant");
  };
  for (const spec of ["moonshot/x", "deepseek/x"]) {
    assert.deepEqual(
      (await assistants(spec, CALL)).map((each) => each.reasoning_content),
      [" ", " "],
    );
  }
  const tagged = says("<think>hm</think>Hi.");
  assert.equal((await assistants("minimax/x", tagged))[0].content, "<think>hm</think>\n\nHi.");
  assert.equal((await assistants("vllm/x", tagged))[0].content, "Hi.");
});

test("an argument whose name Anthropic refuses is respelt, and found again", async (t) => {
  const inputSchema = {
    type: "object",
    properties: { $top: { type: "number" } },
    required: ["$top"],
  };
  const tools = [tool("look", { inputSchema })];
  const first = await start(t, "anthropic/x", [OK], { tools });
  await first.harness.run("go");
  const { properties, required } = first.requests[0].body.tools[0].input_schema;
  assert.deepEqual(Object.keys(properties), required);
  assert.match(required[0], /^[\w.-]{1,64}$/);

  const input = { [required[0]]: 3 };
  const call = anthropicStream([[{ type: "tool_use", id: "a", name: "look", input }]]);
  const { harness, requests } = await start(t, "anthropic/x", [call, OK], { tools });
  await harness.run("go");
  assert.deepEqual(
    [tools[0].ran, requests[1].body.messages[1].content[0].input],
    [[{ $top: 3 }], input],
  );
});

test("Anthropic gets the OAuth header, and a cache mark where the last request ended", async (t) => {
  const { harness, requests } = await start(t, "anthropic/x", [OK], { apiKey: "sk-ant-oat-test" });
  for (const prompt of ["one", "two", "three"]) await harness.run(prompt);
  const { headers, body } = requests[2];
  assert.equal(headers["anthropic-beta"], "oauth-2025-04-20");
  assert.deepEqual(
    body.messages.map(({ content }) => "cache_control" in content[0]),
    [false, false, true, false, true],
  );
});

test("a default cap on output that a model refuses is lowered, and the user's own is not", async (t) => {
  const replies = [refusal(400, { message: "max_tokens: 64000 > 32000, the most allowed" }), OK];
  for (const [maxOutputTokens, caps] of [
    [undefined, [64_000, 32_000]],
    [64_000, [64_000]],
  ]) {
    const { harness, requests } = await start(t, "anthropic/x", replies, { maxOutputTokens });
    await harness.run("go");
    assert.deepEqual(
      requests.map(({ body }) => body.max_tokens),
      caps,
    );
  }
});

test("a turn that is cut at once is an overflow, unless there is nothing to compact", async (t) => {
  const cut = chatStream([{ content: "I" }], "length");
  for (const [size, reason] of [
    [9000, "done"],
    [9, "truncated"],
  ]) {
    const tools = [tool("look", { run: () => "x".repeat(size) })];
    const { harness, all } = await start(t, "vllm/x", [CALL, cut, says("ok")], { tools });
    assert.deepEqual(
      [(await harness.run("go")).reason, all("compacted").length > 0],
      [reason, size > 9],
    );
  }
});

test("Ollama is asked for its window once, with the model loaded", async (t) => {
  const loaded = JSON.stringify({ models: [{ name: "x:latest", context_length: 32_768 }] });
  const { harness, model, requests } = await start(t, "ollama/x", [
    '{"models":[]}',
    "{}",
    loaded,
    says("ok"),
  ]);
  assert.equal((await harness.run("word ".repeat(8000))).reason, "done");
  await harness.run("again");
  assert.deepEqual(
    [model.contextWindow, ...requests.map(({ url }) => url)],
    [32_768, "/api/ps", "/api/generate", "/api/ps", "/chat/completions", "/chat/completions"],
  );
});

test("an Ollama that does not say has the smallest window, and a window that is set is not asked for", async (t) => {
  for (const [contextWindow, ...expected] of [
    [undefined, 4096, 2],
    [9000, 9000, 1],
  ]) {
    const { model, requests } = await start(t, "ollama/x", [says("ok")], { contextWindow });
    await complete(model, "hi");
    assert.deepEqual([model.contextWindow, requests.length], expected);
  }
});

test("when openai/ID fails at another address, the error suggests vllm/openai/ID", async (t) => {
  const missing = [refusal(404, { message: "No such model" })];
  const { harness, requests } = await start(t, "openai/oss", missing);
  assert.match((await harness.run("go")).detail, /write vllm\/openai\/oss\./);
  assert.deepEqual([requests[0].url, requests[0].body.include], ["/responses", undefined]);
  await assert.rejects(start(t, "openai/oss", missing, { apiKey: "" }), /vllm\/openai\/oss/);
  assert.doesNotMatch(
    (await (await start(t, "vllm/oss", missing)).harness.run("go")).detail,
    /write/,
  );
});
