import assert from "node:assert/strict";
import { test } from "node:test";
import { createKernel } from "../../../src/kernel/kernel.ts";
import { beginRun, runLoop } from "../../../src/kernel/loop/loop.ts";
import { scriptedModel } from "../../../src/kernel/loop/scripted.ts";
import { manualClock } from "../../support/clock.ts";
import { assertWellFormed, boom, calls, never, setUp, tool } from "../../support/harness.ts";

const done = { text: "Done." };

test("the outcome of a call goes back to the model, and its answer ends the run", async () => {
  const { harness, requests } = setUp({ tools: [tool("a")], script: [calls(["a"]), done] });
  assert.deepEqual(await harness.run("go"), { reason: "done", text: "Done." });
  assert.equal(requests[1].messages[2].results[0].output, "done");
});

test("bad calls are outcomes too, each under an id of its own", async () => {
  const bad = [{ id: "x", name: "b" }, { id: "x", name: "a", arguments: "{" }, { name: "a" }, {}];
  const { harness, endings, all, requests } = setUp({
    tools: [tool("a", { run: boom })],
    script: [{ calls: bad }, done],
  });
  assert.equal((await harness.run("go")).reason, "done");
  assert.deepEqual(endings(), [
    "unknown_tool",
    "malformed_arguments",
    "exception",
    "malformed_call",
  ]);
  assert.equal(new Set(all("call_finished").map(({ callId }) => callId)).size, 4);
  assertWellFormed(requests[1].messages);
});

test("the turn cap stops a run, and is 50 unless it is set", async () => {
  const script = Array.from({ length: 60 }, (_, n) => calls(["a", { n }]));
  for (const [settings, turns] of [
    [{ maxTurns: 3 }, 3],
    [{}, 50],
  ]) {
    const { harness, requests } = setUp({ tools: [tool("a")], script, settings });
    assert.deepEqual(
      [(await harness.run("go")).reason, requests.length],
      ["max_turns", turns],
      JSON.stringify(settings),
    );
  }
});

test("a deadline stops a model that never answers", async () => {
  const clock = manualClock();
  const { harness } = setUp({
    clock,
    model: { name: "mute", stream: never },
    settings: { deadlineMs: 500 },
  });
  assert.equal((await clock.finish(harness.run("go"))).reason, "deadline");
});

test("a deadline is cancelled when the run ends", async () => {
  const clock = manualClock();
  const { harness, requests } = setUp({ clock, script: [done], settings: { deadlineMs: 500 } });
  await harness.run("go");
  await clock.advance(1000);
  assert.equal(requests[0].signal.aborted, false);
});

test("an interrupt reaches a tool that is running", async () => {
  const [stop, heard] = [new AbortController(), []];
  function run(_, { signal }) {
    stop.abort();
    heard.push(signal.aborted);
  }
  const { harness } = setUp({ tools: [tool("a", { run })], script: [calls(["a"]), done] });
  await harness.run("go", { signal: stop.signal });
  assert.deepEqual(heard, [true]);
});

test("after an approval the rest of the turn runs, and an interrupt reaches it", async () => {
  const [stop, heard] = [new AbortController(), []];
  function run(_, { signal }) {
    stop.abort();
    heard.push(signal.aborted);
  }
  const tools = [tool("pay", { risk: "L3" }), tool("tell", { risk: "L2", run })];
  const session = setUp({ tools, script: [calls(["pay"], ["tell"]), done] }).harness.session();
  await session.run("go");
  await session.approve(session.pending()[0].callId, { signal: stop.signal });
  assert.deepEqual(heard, [true]);
});

test("a model that throws ends the run, and says why", async () => {
  const { reason, detail } = await setUp({ model: { name: "broken", stream: boom } }).harness.run(
    "go",
  );
  assert.deepEqual([reason, detail], ["model_error", "boom"]);
});

test("an empty turn is sent back twice, and is never a success", async () => {
  const { harness, requests } = setUp({ script: [{}, { text: " " }, {}, done] });
  assert.deepEqual([(await harness.run("go")).reason, requests.length], ["model_error", 3]);
  assertWellFormed(requests[2].messages);
});

test("a call written as text is not the answer, but talk of one is", async () => {
  for (const text of [
    '<tool_call>\n{"name":"a"}',
    '{"name": "a", "arguments": {}}',
    "<function=a>",
    '<made_up>\n{"name": "a", "arguments": {}}\n</made_up>',
    '{"name": "Invented", "arguments": {"city": "Oslo"}}',
    'Now:\n[{"type": "function", "function": {"name": "Invented", "arguments": "{}"}}]',
    'Let me look.\n{"arguments": {}, "name": "a"}',
    "```\n<tool_call>a\n<arg_key>\n```",
  ]) {
    assert.equal(
      (await setUp({ tools: [tool("a")], script: [{ text }, done] }).harness.run("go")).text,
      "Done.",
      JSON.stringify(text),
    );
  }
  for (const text of [
    "Write `<function=a>` there.",
    '{"name": "Ada", "input": 1}',
    '<answer>{"name": "Ada", "age": 36}</answer>',
    '{"name": "Sorter", "about": "Sorts", "parameters": {}}',
  ]) {
    assert.equal(
      (await setUp({ tools: [tool("a")], script: [{ text }] }).harness.run("go")).text,
      text,
    );
  }
});

test("an answer in the shape of a call stands if it fits the output schema, or no tool exists", async () => {
  const text = '{"name":"Invented","arguments":{}}';
  for (const options of [{ tools: [tool("a")], outputSchema: { required: ["name"] } }, {}]) {
    assert.equal(
      (await setUp({ ...options, script: [{ text }] }).harness.run("go")).text,
      text,
      JSON.stringify(options),
    );
  }
});

test("the calls of a turn that was cut off never run", async () => {
  const a = tool("a");
  const stream = async () => ({
    blocks: [{ type: "call", id: "1", name: "a", arguments: "{}" }],
    finish: "cut",
  });
  const { harness } = setUp({ tools: [a], model: { name: "short", stream } });
  assert.deepEqual([(await harness.run("go")).reason, a.ran], ["truncated", []]);
});

test("an answer must fit the output schema, and comes out as plain JSON", async () => {
  const outputSchema = { type: "object", required: ["n"] };
  const mended = setUp({
    outputSchema,
    script: [{ text: "{}" }, { text: '```json\n{"n":1}\n```' }],
  });
  assert.deepEqual(await mended.harness.run("go"), { reason: "done", text: '{"n":1}' });
  assert.match(mended.requests[1].messages.at(-1).text, /"n" is required/);
  const hopeless = setUp({ outputSchema, script: [done, done, done, done] });
  assert.deepEqual(
    [(await hopeless.harness.run("go")).reason, hopeless.requests.length],
    ["invalid_output", 3],
  );
});

test("an error that follows an interrupt ends the run as aborted", async () => {
  const stop = new AbortController();
  const failing = { name: "failing", start: () => ({ turn: async () => stop.abort() ?? boom() }) };
  const model = scriptedModel([done]);
  const kernel = createKernel({ model }, [failing]);
  const session = kernel.open("s");
  beginRun(session, { prompt: "go" });
  assert.equal((await runLoop({ kernel, session, model, signal: stop.signal })).reason, "aborted");
});
