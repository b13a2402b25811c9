import assert from "node:assert/strict";
import { test } from "node:test";
import { CANNOT_APPROVE } from "../../src/session/waiting.ts";
import { setUp, tool } from "../support/harness.ts";

test("a yes that a tool cannot use is not recorded, and a no still ends the call", async () => {
  const pay = tool("pay", { risk: "L3", [CANNOT_APPROVE]: () => "Approve it at the till." });
  const { harness, all } = setUp({ tools: [pay] });
  const session = harness.session();
  const { callId } = await session.call("pay", {}, { by: "client" });
  const { status, output } = await session.approve(callId);
  assert.deepEqual([status, output], ["waiting", "Approve it at the till. The call still waits."]);
  assert.deepEqual(all("approval_answered"), []);
  assert.equal((await session.reject(callId)).code, "rejected");
});
