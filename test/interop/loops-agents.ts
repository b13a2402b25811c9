// What only OpenAI Agents has: namespaces, agents as tools, and its own reading of arguments.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createHarness } from "../../src/index.ts";
import { governAgentsTools } from "../../src/wrap.ts";
import { agents, agentsModel, LOOPS, z } from "../peers/loops.mjs";
import { shop } from "../peers/shop.mjs";

const { run } = LOOPS["OpenAI Agents"];
const start = { prompt: "Go." };

function parts() {
  const [ran, endings] = [[], []];
  const harness = createHarness();
  harness.on("call_finished", ({ code, status }) => endings.push(code ?? status));
  const pay = (needsApproval) =>
    agents.tool({
      name: "pay",
      description: "",
      parameters: z.object({}),
      needsApproval,
      execute: () => ran.push("pay"),
    });
  return { harness, session: harness.session(), ran, endings, pay };
}

const inBilling = (tools) =>
  agents.toolNamespace({ name: "billing", description: "Money.", tools });
const NAMESPACED = {
  before: (harness, tools) => governAgentsTools(harness, inBilling(tools), {}),
  after(harness, tools) {
    const toolsFor = governAgentsTools(harness, tools, {});
    return async (...args) => inBilling(await toolsFor(...args));
  },
};

for (const [when, govern] of Object.entries(NAMESPACED)) {
  test(`a tool that is put in a namespace ${when} it is governed takes a yes and a no`, async () => {
    const { harness, session, ran, endings, pay } = parts();
    const toolsFor = govern(harness, [pay()]);
    const calls = [
      [["a", "pay", {}, "billing"], true],
      [["b", "billing.pay", {}], true],
      [["c", "pay", {}, "billing"], false],
    ];
    for (const [call, approved] of calls) {
      const { saved } = await run(toolsFor, session, [[call]], start);
      await run(toolsFor, session, [], { saved, approved });
    }
    assert.deepEqual([ran.length, endings], [2, ["ok", "ok", "rejected"]]);
  });
}

test("a governed asTool() is refused at start-up", () => {
  const { harness, pay } = parts();
  const clerk = new agents.Agent({ name: "clerk", model: agentsModel([]), tools: [pay()] });
  assert.throws(
    () => governAgentsTools(harness, [clerk.asTool({})], {}),
    /"clerk" cannot be governed.*govern the tools inside it/,
  );
});

test("an exception is on the record under the library's default errorFunction too", async () => {
  const { harness, session, endings } = parts();
  const broken = agents.tool({
    name: "broken",
    description: "",
    parameters: z.object({}),
    execute: () => Promise.reject(new Error("no access")),
  });
  const toolsFor = governAgentsTools(harness, [broken], { broken: { risk: "L2" } });
  const { seen } = await run(toolsFor, session, [[["a", "broken", {}]]], start);
  assert.deepEqual(endings, ["exception"]);
  assert.match(seen, /errorFunction: null/);
});

test("the governed tools inside an asTool() take a yes", async () => {
  const { harness, session, ran, endings, pay } = parts();
  const inner = governAgentsTools(harness, [pay()], {});
  const model = agentsModel([[["in", "pay", {}]]]);
  const toolsFor = async () => [
    new agents.Agent({ name: "clerk", model, tools: await inner(session) }).asTool({}),
  ];
  const { saved } = await run(toolsFor, session, [[["a", "clerk", { input: "Pay." }]]], start);
  await run(toolsFor, session, [], { saved, approved: true });
  assert.deepEqual([ran.length, endings], [1, ["ok"]]);
});

test("unreadable arguments for an L1 tool go back to the model", async () => {
  const { run, ran } = shop("OpenAI Agents");
  for (const text of ['{"n": ', "[1]"]) {
    const { asked, seen } = await run([[["a", "order", text]]]);
    assert.deepEqual([asked, ran], [0, []]);
    assert.match(seen, /valid JSON|malformed_arguments/);
  }
});

test("an L1 tool is still asked about when a policy, a step or the tool wants it", async () => {
  const verdict = { verdict: "ask", step: "audit", reason: "it is Friday" };
  const steps = [(call, next) => next({ ...call, verdict })];
  const cases = [
    [{}, { policy: () => verdict }],
    [{ steps }, {}],
    [{}, {}, true],
  ];
  for (const [options, facts, needsApproval] of cases) {
    const { ran, pay } = parts();
    const harness = createHarness(options);
    const toolsFor = governAgentsTools(harness, [pay(needsApproval)], {
      pay: { risk: "L1", ...facts },
    });
    const script = ["a", "b"].map((id) => [[id, "pay", {}]]);
    const { asked, saved } = await run(toolsFor, harness.session(), script, start);
    assert.deepEqual([asked, (await harness.pending()).length], [1, 1]);
    await run(toolsFor, harness.session(), [], { saved, approved: true });
    assert.equal(ran.length, 1);
  }
});
