// The manual's listener, against the real OpenTelemetry SDK. The spans stay in memory.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createHarness, scriptedModel } from "../../src/index.ts";
import { otel } from "../peers/libraries.mjs";
import { spans } from "../peers/spans.ts";

function traced(model) {
  const exporter = new otel.InMemorySpanExporter();
  const spanProcessors = [new otel.SimpleSpanProcessor(exporter)];
  const tool = (name, risk) => ({
    name,
    risk,
    inputSchema: { type: "object" },
    run: () => "private",
  });
  const harness = createHarness({ model, tools: [tool("look", "L1"), tool("pay", "L3")] });
  harness.on("*", spans(new otel.BasicTracerProvider({ spanProcessors }).getTracer("test")));
  const finished = () => exporter.getFinishedSpans();
  const summary = () =>
    finished().map(({ name, attributes }) =>
      [name, attributes["error.type"] ?? []].flat().join(": "),
    );
  return { chat: harness.session("chat"), finished, summary };
}
const calls = (name) => ({ calls: [{ name, arguments: { note: "private" } }] });
const named = (turns) => ({ ...scriptedModel(turns), name: "m" });

test("a run is a span, with its turns and calls inside it, and no arguments or results", async () => {
  const inner = named([calls("look"), calls("nothing"), { text: "Done." }]);
  const stream = async (...args) => ({
    ...(await inner.stream(...args)),
    usage: { input: 7, output: 3 },
  });
  const { chat, finished, summary } = traced({ name: "m", stream });
  await chat.run("private");
  assert.deepEqual(summary(), [
    "chat m",
    "execute_tool look",
    "chat m",
    "execute_tool nothing: unknown_tool",
    "chat m",
    "invoke_agent bridle",
  ]);
  const parents = finished()
    .slice(0, -1)
    .map((span) => span.parentSpanContext.spanId);
  assert.deepEqual(new Set(parents), new Set([finished().at(-1).spanContext().spanId]));
  assert.deepEqual(finished()[0].attributes, {
    "gen_ai.operation.name": "chat",
    "gen_ai.conversation.id": "chat",
    "gen_ai.usage.input_tokens": 7,
    "gen_ai.usage.output_tokens": 3,
  });
  assert.equal(finished()[1].attributes["gen_ai.tool.name"], "look");
  assert.doesNotMatch(JSON.stringify(finished().map((span) => span.attributes)), /private/);
});

test("no span stays open while a call waits, and the approval starts new ones", async () => {
  const { chat, summary } = traced(named([calls("pay"), { text: "Done." }]));
  await chat.run("Pay.");
  assert.deepEqual(summary(), ["chat m", "execute_tool pay", "invoke_agent bridle"]);
  await chat.approve(chat.pending()[0].callId);
  assert.deepEqual(summary().slice(3), ["execute_tool pay", "chat m", "invoke_agent bridle"]);
});

test("a model that fails ends its turn's span with an error", async () => {
  const { chat, summary } = traced({ name: "m", stream: () => Promise.reject(new Error("down")) });
  await chat.run("Hi.");
  assert.deepEqual(summary(), ["chat m: model_error", "invoke_agent bridle: model_error"]);
});
