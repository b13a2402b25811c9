import assert from "node:assert/strict";
import { test } from "node:test";
import { createShortlist, shortlist } from "../../../src/index.ts";
import { calls, setUp, tool } from "../../support/harness.ts";

const tools = (count) => [
  tool("getWeather"),
  tool("send", { inputSchema: { properties: { to: { description: "An email address" } } } }),
  ...Array.from({ length: count - 2 }, (_, n) => tool(`filler${n}`)),
];

test("a tool is found by its name, or by its arguments", () => {
  const find = createShortlist(tools(9));
  assert.deepEqual(
    ["Weather in Oslo?", "mail by email", "zzz"].map((query) => find(query, 1)[0]?.name),
    ["getWeather", "send", undefined],
  );
});

test("past 40 tools a model is offered those that fit, and can find others", async () => {
  const script = [calls(["find_tools", { query: "email" }]), { text: "ok" }, { text: "ok" }];
  const { harness, requests } = setUp({
    tools: [...tools(40), tool("load_it")],
    extensions: [shortlist({ size: 1 })],
    prompt: "Begin with load_it.",
    script,
  });
  await harness.run("What is the weather?");
  await harness.run("go on");
  const offered = requests.map((request) => request.tools.map(({ name }) => name).join(" "));
  assert.deepEqual(
    offered,
    ["getWeather", "getWeather send", "getWeather send"].map(
      (names) => `find_tools ${names} load_it`,
    ),
  );
});

test("up to 40 tools, all are offered and nothing is added", async () => {
  const { harness, requests } = setUp({
    tools: tools(40),
    extensions: [shortlist()],
    script: [{ text: "ok" }],
  });
  await harness.run("weather");
  assert.deepEqual([requests[0].tools.length, harness.tools.list().length], [40, 40]);
});

test("a tool stays on offer if the system prompt has its name as a whole word", async () => {
  const { harness, requests } = setUp({
    tools: [...tools(40), tool("recall"), tool("rec")],
    extensions: [shortlist({ size: 1 })],
    prompt: "Use recall.",
    script: [{ text: "ok" }],
  });
  await harness.run("What is the weather?");
  const offered = requests[0].tools.map(({ name }) => name);
  assert.deepEqual(offered, ["find_tools", "getWeather", "recall"]);
});
