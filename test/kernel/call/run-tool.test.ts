import assert from "node:assert/strict";
import { test } from "node:test";
import { runTool } from "../../../src/kernel/call/run-tool.ts";

async function outcomeOf(run) {
  const { status, code, output } = await runTool({ tool: { name: "t", run }, input: { n: 1 } });
  return [status, code, output];
}

test("a string comes back as it is, and any other value as JSON", async () => {
  assert.deepEqual(await outcomeOf(() => "hi"), ["ok", undefined, "hi"]);
  assert.deepEqual(await outcomeOf(async (input) => input), ["ok", undefined, '{"n":1}']);
});

test("a tool that throws or rejects gives an error, with the message", async () => {
  for (const run of [() => JSON.parse("{"), () => Promise.reject("JSON, as a bare string")]) {
    const [status, code, output] = await outcomeOf(run);
    assert.deepEqual([status, code], ["error", "exception"], `run: ${run}`);
    assert.match(output, /JSON/, `run: ${run}`);
  }
});

test("a failure that the tool reports keeps its own code, returned or thrown", async () => {
  const expected = ["failed", "no_order", "None."];
  assert.deepEqual(await outcomeOf((_, { fail }) => fail("no_order", "None.")), expected);
  assert.deepEqual(
    await outcomeOf((_, { fail }) => Promise.reject(fail("no_order", "None."))),
    expected,
  );
});

test("a result that has no JSON is bad output", async () => {
  assert.deepEqual((await outcomeOf(() => 1n)).slice(0, 2), ["error", "bad_output"]);
});
