import assert from "node:assert/strict";
import { test } from "node:test";
import { setUp, tool } from "../../support/harness.ts";

test("a tool gets the mended input, and the record has both the repairs and the text as sent", async () => {
  const inputSchema = { type: "object", properties: { n: { type: "integer" } } };
  const count = tool("count", { inputSchema });
  const { harness, all } = setUp({ tools: [count] });
  const sent = '{"n": "21",}';
  assert.equal((await harness.call("count", sent)).status, "ok");
  assert.deepEqual(count.ran, [{ n: 21 }]);
  assert.equal(all("call_proposed")[0].arguments, sent);
  assert.equal(all("call_judged")[0].repairs.length, 2);
});
