import assert from "node:assert/strict";
import { test } from "node:test";
import { setUp, tool } from "../../support/harness.ts";

const places = {
  workspace: "/shop",
  resolve: (path, from = "/shop") => (path.startsWith("/") ? path : `${from}/${path}`),
  list: () => [],
};

async function reading(path) {
  const read = tool("read", { access: (input) => ({ reads: [input.path] }) });
  const settings = { permissions: { paths: { deny: ["wages"] } } };
  const { harness, all } = setUp({ tools: [read], places, settings });
  await harness.call("read", { path: "notes.txt" });
  await harness.call("read", { path });
  assert.deepEqual(read.ran, [{ path: "notes.txt" }]);
  return all("call_judged").at(-1).step;
}

test("a call that would read credentials is stopped with no rule written", async () => {
  assert.equal(await reading(".env"), "sensitive_paths");
});

test("a call that would read a denied path is stopped", async () => {
  assert.equal(await reading("wages/may.txt"), "path_rules");
});
