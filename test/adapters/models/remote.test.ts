import assert from "node:assert/strict";
import { test } from "node:test";
import { complete, createModel } from "../../../src/index.ts";
import { hastyClock } from "../../support/clock.ts";
import { setUp, tool } from "../../support/harness.ts";
import {
  anthropicStream,
  chatStream,
  piece,
  refusal,
  responsesStream,
  says,
  serve,
} from "../../support/server.ts";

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
    ["vllm/x", chatStream([], "function_call_filter: MALFORMED_FUNCTION_CALL"), "model_error", 4],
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

test("a model that Ollama runs in the cloud has its whole window", async (t) => {
  const info = { model_info: { "gptoss.context_length": 131_072 } };
  for (const [shown, window] of [
    [{ ...info, remote_host: "https://cloud.example" }, 131_072],
    [info, 4096],
  ]) {
    const none = '{"models":[]}';
    const { model } = await start(t, "ollama/x", [
      none,
      "{}",
      none,
      JSON.stringify(shown),
      says("ok"),
    ]);
    await complete(model, "hi");
    assert.equal(model.contextWindow, window);
  }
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

const [PHOTO, SCAN] = ["AAAA", "BBBB"].map((data) => ({ mimeType: "image/png", data }));
const WITH_PICTURES = {
  system: "",
  tools: [],
  messages: [
    { role: "user", text: "See.", media: [PHOTO] },
    {
      role: "assistant",
      model: "m",
      blocks: ["a", "b"].map((id) => ({ type: "call", id, name: "look", arguments: "{}" })),
    },
    {
      role: "results",
      results: [
        { callId: "a", output: "One.", media: [SCAN] },
        { callId: "b", output: "Two." },
      ],
    },
    { role: "note", text: "Go on." },
  ],
};

test("pictures go as each format wants them", async (t) => {
  const sent = async (spec, reply) => {
    const { model, requests } = await start(t, spec, [reply]);
    await model.stream(WITH_PICTURES, () => {});
    return requests[0].body.messages ?? requests[0].body.input;
  };
  const urls = ["AAAA", "BBBB"].map((data) => `data:image/png;base64,${data}`);
  const chat = await sent("vllm/x", says("ok"));
  assert.deepEqual(
    chat.map(({ role }) => role),
    ["user", "assistant", "tool", "tool", "user"],
  );
  assert.deepEqual(
    [chat[0], chat[4]].map(({ content }) => content[1].image_url.url),
    urls,
  );
  assert.deepEqual([chat[2].content, chat[4].content[2].text], ["One.", "Go on."]);
  const [prompt, , results] = await sent("anthropic/x", OK);
  assert.deepEqual(
    [prompt, results.content[0]].map(({ content }) => content[1].source.data),
    ["AAAA", "BBBB"],
  );
  const input = await sent("openai/x", responsesStream([]));
  assert.deepEqual([input[0].content[1].image_url, input[3].output[1].image_url], urls);
});

test("pictures are left out for a model that takes none, and not for any other error", async (t) => {
  const rows = [
    ["deepseek/x", says("ok"), [false, false]],
    ["vllm/x", refusal(500, { message: "image input is not supported" }), [true, false, false]],
    [
      "vllm/x",
      refusal(404, { message: "No endpoints found that support image input" }),
      [true, false, false],
    ],
    ["vllm/x", refusal(503, { message: "Still being provisioned" }), [true, true, true]],
    ["vllm/x-vision", refusal(503, { message: "x-vision is busy" }), [true, true, true]],
    ["vllm/x-vision", refusal(503, { message: "Busy" }), [true, true, true]],
  ];
  for (const [spec, reply, expected] of rows) {
    const { model, requests } = await start(t, spec, [reply, says("ok")]);
    for (const _ of [1, 2]) await model.stream(WITH_PICTURES, () => {});
    const bodies = requests.map(({ body }) => JSON.stringify(body));
    assert.deepEqual(
      bodies.map((body) => body.includes("image_url")),
      expected,
    );
    assert.deepEqual(
      bodies.map((body) => !/See.*Left out.*One.*Left out/.test(body)),
      expected,
    );
  }
});

test("Anthropic gets a failed call's picture after the results, since an error must be text", async (t) => {
  const { model, requests } = await start(t, "anthropic/x", [OK]);
  const input = structuredClone(WITH_PICTURES);
  input.messages[2].results[0].isError = true;
  await model.stream(input, () => {});
  const { content } = requests[0].body.messages[2];
  assert.deepEqual([content[0].content, content[0].is_error], ["One.", true]);
  assert.deepEqual(
    content.map(({ type }) => type),
    ["tool_result", "tool_result", "image", "text"],
  );
});
