import assert from "node:assert/strict";
import { test } from "node:test";
import { createHarness } from "../../../src/core.ts";
import { governAgentsTools } from "../../../src/wrap.ts";

const built = {
  name: "pay",
  parameters: { type: "object" },
  invoke: async () => "",
  needsApproval: async () => false,
  isEnabled: async () => true,
};

async function governed(facts, fields = {}) {
  const harness = createHarness();
  const toolsFor = governAgentsTools(harness, [{ ...built, ...fields }], { pay: facts });
  return (await toolsFor(harness.session()))[0];
}

test("only a tool that is not expected to wait keeps the library's own needsApproval", async () => {
  const keeps = async (facts) => (await governed(facts)).needsApproval === built.needsApproval;
  const all = [{ risk: "L1" }, { risk: "L1", policy() {} }, { risk: "L3" }];
  assert.deepEqual(await Promise.all(all.map(keeps)), [true, false, false]);
});

test("a yes is found under the tool's namespace", async () => {
  const pay = await governed({});
  await pay.needsApproval({ isToolApproved() {} }, {}, "a");
  const context = { isToolApproved: ({ toolName }) => toolName.includes("billing") };
  const toolCall = { callId: "a", namespace: "billing" };
  assert.equal(await pay.invoke(context, "{}", { toolCall }), "");
});

test("an agent that is a tool is refused at start-up", () => {
  const clerk = { ...built, on() {} };
  assert.throws(() => governAgentsTools(createHarness(), [clerk], {}), /tools inside it/);
});

test("an exception that the library turned into a text is still an error", async () => {
  const invoke = async () => "An error occurred while running the tool. Please try again.";
  const pay = await governed({ risk: "L1" }, { invoke });
  const { bridle, message } = await pay.invoke({ isToolApproved() {} }, "{}");
  assert.equal(bridle, "error");
  assert.match(message, /errorFunction: null/);
});
