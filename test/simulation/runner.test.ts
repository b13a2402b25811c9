import assert from "node:assert/strict";
import { test } from "node:test";
import { ORACLES } from "./oracles/index.ts";
import { shrink } from "./runner.ts";

test("a failure is shrunk to the parts that it needs", async () => {
  ORACLES.b = (facts) => facts.of("start").flatMap(({ tool }) => (tool === "b" ? "b ran" : []));
  const tools = { a: { risk: "L1" }, b: { risk: "L1", timeoutMs: 97 } };
  const schedule = [{ op: "call" }, { op: "crash" }, { wait: 10, op: "call", tool: "b" }];
  const { scenario } = await shrink({ tools, schedule }, { oracle: "b" });
  assert.deepEqual(scenario, {
    tools: { b: { risk: "L1" } },
    schedule: [{ op: "call", tool: "b" }],
  });
});
