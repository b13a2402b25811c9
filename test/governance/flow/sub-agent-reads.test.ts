import assert from "node:assert/strict";
import { test } from "node:test";
import { setUp, tool } from "../../support/harness.ts";

const places = {
  workspace: "/shop",
  resolve: (path, from = "/shop") => (path.startsWith("/") ? path : `${from}/${path}`),
  list: () => [],
};
const barredFrom = (folder) => ({ permissions: { paths: { deny: [folder] } } });

test("a sub-agent may read only what its own role and its parent's both allow", async () => {
  const files = ["wages/may.txt", "orders/7.txt", "notes.txt"];
  const find = tool("find", { run: (_, { mayRead }) => files.filter((file) => mayRead(file)) });
  const roles = { lead: barredFrom("wages"), aide: barredFrom("orders") };
  const { harness } = setUp({ tools: [find], places, settings: { roles } });
  const lead = harness.session("lead", { role: "lead" });
  const aide = harness.session("aide", { role: "aide", parent: "lead" });
  assert.equal((await lead.call("find")).output, '["orders/7.txt","notes.txt"]');
  assert.equal((await aide.call("find")).output, '["notes.txt"]');
});
