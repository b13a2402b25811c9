// Only `process.platform` is changed here. Paths keep the form that this system gives them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { builtinTools } from "../../src/index.ts";
import { setUp, tool } from "../support/harness.ts";

function asWindows(t) {
  const real = process.platform;
  Object.defineProperty(process, "platform", { value: "win32" });
  t.after(() => Object.defineProperty(process, "platform", { value: real }));
}

test("on Windows the built-in tools cannot be made, and the message names WSL", (t) => {
  asWindows(t);
  assert.throws(() => builtinTools(), /On Windows, run it in WSL/);
});

test("on Windows a call that names a path is denied, and any other call runs", async (t) => {
  asWindows(t);
  const tools = [tool("read", { access: ({ path }) => ({ reads: [path] }) }), tool("look")];
  const { harness } = setUp({ tools });
  const { code, output } = await harness.call("read", { path: "..\\secret.txt" });
  assert.equal(code, "denied");
  assert.match(output, /WSL/);
  assert.equal((await harness.call("look")).status, "ok");
});
