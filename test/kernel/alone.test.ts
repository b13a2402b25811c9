import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createKernel } from "../../src/kernel/kernel.ts";
import { bundle } from "../support/bundle.mjs";
import { jsonLines, launch, ROOT } from "../support/cli.ts";
import { scratch } from "../support/folder.ts";
import { calls, tool } from "../support/harness.ts";

/** The REPL of a copy of the two folders, with nothing else beside them. */
async function copied(t, files = {}) {
  const folder = scratch(t, files);
  for (const name of ["kernel", "schema"]) {
    fs.cpSync(join(ROOT, "src", name), folder.path(name), { recursive: true });
  }
  const [main] = await bundle([folder.path("kernel/main.ts")]);
  return (args, input) => launch([main, ...args], { input, cwd: folder.dir });
}

const TOOLS = `export default [
  { name: "pay", description: "", inputSchema: { type: "object" }, run: () => "paid",
    policy: ({ amount }) => (amount > 80 ? { verdict: "deny", reason: "too much" } : undefined) },
  { name: "down", description: "", inputSchema: {}, risk: "L1", run() { throw new Error("no"); } },
];`;

test("the kernel and the validator alone are a harness", async (t) => {
  const script = jsonLines([calls(["pya"]), calls(["pay"]), { text: "It is paid." }]);
  const run = await copied(t, { "tools.mjs": TOOLS, "script.jsonl": script });
  const typed = ['echo {"text":"a"}', "ehco", "echo null", 'pay {"amount":800}', "pay", "/reject"];
  const { endings } = await run(
    ["--json", "--tools", "tools.mjs"],
    [...typed, ...Array(4).fill("down")],
  );
  assert.deepEqual(endings(), [
    ...["ok", "unknown_tool", "malformed_arguments", "denied", "rejected"],
    ...["exception", "exception", "exception", "unavailable"],
  ]);

  const { out } = await run(
    ["--tools", "tools.mjs", "--script", "script.jsonl"],
    ["Go.", "/approve"],
  );
  assert.match(out, /Did you mean "pay"\?.*It waits.*✓ paid\nIt is paid\./s);

  const { code, err } = await run(["--mode", "auto"]);
  assert.equal(code, 2);
  assert.match(err, /--mode/);
});

test("the kernel alone refuses each word that only a part would enforce", () => {
  for (const [options, word] of [
    [{ tools: [{ ...tool("a"), ran: undefined, untrusted: true }] }, "untrusted"],
    [{ tools: [{ ...tool("a"), ran: undefined, access: () => ({}) }] }, "access"],
    [{ settings: { permissions: { denyTools: ["a"] } } }, "permissions"],
    [{ settings: { mode: "plan" } }, "mode"],
    [{ secrets: ["a long secret"] }, "secrets"],
  ]) {
    assert.throws(() => createKernel(options), new RegExp(`"${word}"`));
  }
});
