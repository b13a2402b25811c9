// These only ask what the chain would say. No command runs, so they need no bubblewrap.
import assert from "node:assert/strict";
import { test } from "node:test";
import { builtinTools, createHarness } from "../../../src/index.ts";
import { scratch } from "../../support/folder.ts";

async function verdictOn(t, input, sandbox, mode = "auto") {
  const workspace = scratch(t).dir;
  const tools = builtinTools({ workspace, sandbox });
  const session = createHarness({ workspace, tools, settings: { mode } }).session();
  const { verdict, reason } = await session.explain("run_command", input);
  // No rule here denies, so a deny means that the link threw.
  assert.ok(verdict !== "deny", `The call was denied: ${reason}`);
  return verdict;
}

test("the link has no opinion of a confined command, or if the sandbox is off", async (t) => {
  assert.equal(await verdictOn(t, { command: "make" }, true), "allow");
  assert.equal(await verdictOn(t, { command: "make" }, true, "careful"), "ask");
  assert.equal(await verdictOn(t, { command: "make" }, false), "allow");
  assert.equal(await verdictOn(t, { command: "make" }, false, "default"), "ask");
});

test("leaving the sandbox needs approval, even in the mode auto", async (t) => {
  assert.equal(await verdictOn(t, { command: "make", unconfined: true }, true), "ask");
});

test("a listed command may leave without a question", async (t) => {
  const input = { command: "make all", unconfined: true };
  assert.equal(await verdictOn(t, input, { unconfined: ["make *"] }, "default"), "allow");
});

test("a listed command does not take another one out with it", async (t) => {
  const input = { command: "make all && sh report.sh", unconfined: true };
  assert.equal(await verdictOn(t, input, { unconfined: ["make *"] }), "ask");
});
