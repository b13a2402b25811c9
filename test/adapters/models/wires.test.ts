import assert from "node:assert/strict";
import { test } from "node:test";
import { createModel } from "../../../src/index.ts";
import { hastyClock } from "../../support/clock.ts";
import { setUp, tool } from "../../support/harness.ts";
import { seeded } from "../../support/random.ts";
import {
  anthropicStream,
  chatStream,
  piece,
  responsesStream,
  says,
  serve,
  sse,
} from "../../support/server.ts";

const modelAt = (spec, { url }) =>
  createModel(spec, { baseUrl: url, apiKey: "test-key", env: {}, clock: hastyClock() });
const HELLO = { system: "", tools: [], messages: [{ role: "user", text: "hi" }] };

const THOUGHT = { type: "thinking", thinking: "hm", signature: "sig" };
const REASONING = { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "sealed" };
const WIRES = {
  "deepseek/x": {
    call: chatStream([
      { reasoning_content: "hm" },
      { content: "é🍋" },
      piece(0, "id1", "geo_find", '{"a"'),
      piece(0, "", "", ":1}"),
    ]),
    answer: says("Done."),
  },
  "anthropic/x": {
    call: anthropicStream([
      [{ type: "thinking", thinking: "" }, { thinking: "hm" }, { signature: "sig" }],
      [{ type: "text", text: "" }, { text: "é🍋" }],
      [
        { type: "tool_use", id: "id1", name: "geo_find", input: {} },
        { partial_json: '{"a"' },
        { partial_json: ":1}" },
      ],
    ]),
    answer: anthropicStream([[{ type: "text" }, { text: "Done." }]]),
  },
  "openai/x": {
    call: responsesStream([
      REASONING,
      { type: "message", phase: "commentary", content: [{ type: "output_text", text: "é🍋" }] },
      { type: "function_call", call_id: "id1", name: "geo_find", arguments: '{"a":1}' },
    ]),
    answer: responsesStream([
      { type: "message", content: [{ type: "output_text", text: "Done." }] },
    ]),
  },
};

async function roundTrip(t, spec, replies = [WIRES[spec].call, WIRES[spec].answer]) {
  const [server, find] = [await serve(t, replies), tool("geo.find")];
  const { harness } = setUp({ tools: [find], model: modelAt(spec, server) });
  const { text } = await harness.run("go");
  return {
    harness,
    text,
    ran: find.ran,
    requests: server.requests,
    sent: server.requests[1]?.body,
  };
}

for (const [spec, { call }] of Object.entries(WIRES)) {
  test(`${spec}: a call of a dotted name makes the round trip`, async (t) => {
    const { text, ran } = await roundTrip(t, spec);
    assert.deepEqual([text, ran], ["Done.", [{ a: 1 }]]);
  });

  test(`${spec}: any chunking of a stream gives the same turn`, async (t) => {
    const random = seeded(4);
    const chunkings = Array.from({ length: 25 }, () => {
      const bytes = Buffer.from(
        `\uFEFF${call.replaceAll("\n", random.pick(["\n", "\r\n", "\r"]))}`,
      );
      const cuts = [
        0,
        ...random.times(120, () => random.below(bytes.length)).sort((a, b) => a - b),
      ];
      return { chunks: cuts.map((from, index) => bytes.subarray(from, cuts[index + 1])) };
    });
    const model = modelAt(spec, await serve(t, [call, ...chunkings]));
    const whole = await model.stream(HELLO, () => {});
    assert.equal(whole.blocks.length, 3);
    for (const _ of chunkings) assert.deepEqual(await model.stream(HELLO, () => {}), whole);
  });

  test(`${spec}: a stream that stops short runs none of its calls`, async (t) => {
    const short = call.slice(
      0,
      call.indexOf("\n\n", call.lastIndexOf(":1}", call.indexOf("response.completed") >>> 0)) + 2,
    );
    const { text, ran } = await roundTrip(t, spec, [short, WIRES[spec].answer]);
    assert.deepEqual([text, ran], ["Done.", []]);
  });

  test(`${spec}: another provider takes over with the calls, and without the thinking`, async (t) => {
    for (const other of Object.keys(WIRES).filter((name) => name !== spec)) {
      const [{ harness }, server] = [
        await roundTrip(t, spec),
        await serve(t, [WIRES[other].answer]),
      ];
      harness.model = modelAt(other, server);
      await harness.run("again");
      const body = JSON.stringify(server.requests[0].body);
      assert.doesNotMatch(body, /"hm"|"sig"|sealed|id1|commentary/);
      assert.match(body, /id":"(\w{9})".*id":"\1"/);
    }
  });
}

test("thinking goes back as each format needs it", async (t) => {
  assert.equal((await roundTrip(t, "deepseek/x")).sent.messages[2].reasoning_content, "hm");
  assert.deepEqual((await roundTrip(t, "anthropic/x")).sent.messages[1].content[0], THOUGHT);
  const { input } = (await roundTrip(t, "openai/x")).sent;
  assert.deepEqual([input[1], input[2].phase], [REASONING, "commentary"]);
  const { call, answer } = WIRES["deepseek/x"];
  assert.doesNotMatch(
    JSON.stringify((await roundTrip(t, "groq/x", [call, answer])).sent),
    /reasoning/,
  );
});

test("Anthropic is asked to cache, its cached tokens count, and a changed tool list voids its thinking", async (t) => {
  const { harness, sent, requests } = await roundTrip(t, "anthropic/x");
  assert.deepEqual(
    [sent.system[0].cache_control, sent.messages[2].content[0].cache_control],
    [{ type: "ephemeral" }, { type: "ephemeral" }],
  );
  assert.deepEqual(harness.session().usage, { turns: 2, input: 210, output: 18, estimated: false });
  harness.tools.register(tool("new"));
  await harness.run("again");
  assert.doesNotMatch(JSON.stringify(requests[2].body), /"sig"/);
});

const QUIRKS = {
  "no index": [
    [
      piece(undefined, "a", "f", "{"),
      piece(undefined, "", "", "}"),
      piece(undefined, "b", "g", "{}"),
    ],
    "f{} g{}",
  ],
  "no index and no id": [
    [piece(undefined, "", "f", "{}"), piece(undefined, "", "f", "{}")],
    "f{} f{}",
  ],
  "always index 0": [[piece(0, "a", "f", "{}"), piece(0, "b", "f", "{}")], "f{} f{}"],
  "interleaved, from index 1": [
    [
      piece(1, "a", "f", "{"),
      piece(2, "a", "g", "{"),
      piece(1, "", "", "}"),
      piece(2, "", "", "}"),
    ],
    "f{} g{}",
  ],
  "the name on every piece": [[piece(0, "a", "f", "{"), piece(0, "a", "f", "}")], "f{}"],
  "a new id on every nameless piece": [
    [piece(0, "a", "f", ""), piece(0, "b", "", "{"), piece(0, "c", "", "}")],
    "f{}",
  ],
  "a new id and the name on every piece": [
    [piece(0, "a", "f", "{"), piece(0, "b", "f", "}")],
    "f{}",
  ],
  "one index and no id": [
    [piece(0, "", "f", "{}"), piece(0, "", "f", ""), piece(0, "", "", "{}")],
    "f{} f{}",
  ],
  "the name and no id on pieces of nested arguments": [
    [piece(0, "", "f", '{"a":{}'), piece(0, "", "f", "}"), piece(0, "", "f", "")],
    'f{"a":{}}',
  ],
  "one index, interleaved by id": [
    [
      piece(0, "a", "f", "{"),
      piece(0, "b", "g", "{"),
      piece(0, "a", "", "}"),
      piece(0, "b", "", "}"),
    ],
    "f{} g{}",
  ],
  "blank pieces before a tag": [
    ["\n", " ", "", "<think>a</think>b"].map((content) => ({ content })),
    "(a) b",
  ],
  "blank pieces before text": [[" ", " ", "a"].map((content) => ({ content })), "  a"],
  "arguments as an object": [[piece(0, "a", "f", { n: 1 })], 'f{"n":1}'],
  "think tags across chunks": [
    ["\n<th", "ink>a</thi", "nk>\n\nb <", "i>"].map((content) => ({ content })),
    "(a) b <i>",
  ],
  "only a closing tag": [[{ content: "a</think>b" }], "(a) b"],
  "talk of the tag": [[{ content: "use `</think>`" }], "use `</think>`"],
  "the tag in a code block": [[{ content: "```\na</think>" }], "```\na</think>"],
  "the tag after a reasoning field": [
    [{ reasoning: "a" }, { content: "b</think>c" }],
    "(a) b</think>c",
  ],
  "two reasoning fields": [[{ reasoning: "a", reasoning_content: "a" }], "(a)"],
  "content as a list": [
    [
      {
        content: [
          { type: "thinking", thinking: [{ text: "a" }] },
          { type: "text", text: "b" },
        ],
      },
    ],
    "(a) b",
  ],
};
for (const [quirk, [deltas, expected]] of Object.entries(QUIRKS)) {
  test(`a chat stream is read right with ${quirk}`, async (t) => {
    const { blocks } = await modelAt("vllm/x", await serve(t, [chatStream(deltas)])).stream(
      HELLO,
      () => {},
    );
    const shown = blocks.map(
      (block) =>
        ({ call: block.name + block.arguments, thinking: `(${block.text})`, text: block.text })[
          block.type
        ],
    );
    assert.equal(shown.filter(Boolean).join(" "), expected);
  });
}

test("a finish reason or [DONE] alone ends a chat stream, and an unstreamed answer is taken too", async (t) => {
  const delta = { content: "hi" };
  const replies = [
    sse({ choices: [{ delta, finish_reason: "stop" }] }),
    {
      chunks: [`${sse({ choices: [{ delta, finish_reason: "" }] })}data: [DONE]\n\n`],
      ending: "hang",
    },
    JSON.stringify({ choices: [{ message: delta }] }),
  ];
  const server = await serve(t, replies);
  for (const _ of replies)
    assert.equal((await modelAt("vllm/x", server).stream(HELLO, () => {})).blocks[0].text, "hi");
  assert.equal(server.requests.length, 3);
});

test("broken arguments go back as an object, and signatures on the call that had them", async (t) => {
  const extra_content = { google: { thought_signature: "s" } };
  const call = chatStream([
    {
      tool_calls: [{ id: "a", function: { name: "geo_find", arguments: "{oops" }, extra_content }],
    },
  ]);
  const [sent] = (await roundTrip(t, "gemini/x", [call, says("ok")])).sent.messages[2].tool_calls;
  assert.deepEqual([sent.function.arguments, sent.extra_content], ["{}", extra_content]);
});

test("a server that drops the start of a prompt is warned of", async (t) => {
  const server = await serve(t, [chatStream([{ content: "ok" }], "stop", { prompt_tokens: 900 })]);
  const { harness, all } = setUp({ model: modelAt("ollama/x", server) });
  await harness.run("word ".repeat(2000));
  assert.match(all("notice")[0].text, /read 900 tokens.*dropped the start/);
});

test("a paused turn goes back to be continued", async (t) => {
  const paused = anthropicStream([[{ type: "text", text: "Wait." }]], "pause_turn");
  const { text, sent } = await roundTrip(t, "anthropic/x", [paused, WIRES["anthropic/x"].answer]);
  assert.deepEqual([text, sent.messages.at(-1).role], ["Done.", "assistant"]);
});

test("thinking that the provider will not take back is left out from then on", async (t) => {
  const { call, answer } = WIRES["anthropic/x"];
  const unbound = {
    status: 400,
    chunks: ['{"error":{"message":"bound to a different conversation"}}'],
  };
  const { harness, requests } = await roundTrip(t, "anthropic/x", [call, unbound, answer]);
  await harness.run("again");
  assert.deepEqual(
    requests.map(({ body }) => JSON.stringify(body).includes('"sig"')),
    [false, true, false, false],
  );
});
