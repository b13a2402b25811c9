import assert from "node:assert/strict";
import { test } from "node:test";
import { setUp, tool } from "../../support/harness.ts";

async function endingsUnder(permissions, risk) {
  const tools = [tool("listed", { risk }), tool("other", { risk })];
  const { harness } = setUp({ tools, settings: { permissions } });
  const results = [await harness.call("listed"), await harness.call("other")];
  return results.map(({ status, code }) => code ?? status);
}

test("denyTools stops the tool that it names, and no other", async () => {
  assert.deepEqual(await endingsUnder({ denyTools: ["listed"] }, "L1"), ["denied", "ok"]);
});

test("allowTools waives the mode's question for the tool that it names, and no other", async () => {
  assert.deepEqual(await endingsUnder({ allowTools: ["listed"] }, "L3"), ["ok", "waiting"]);
});
