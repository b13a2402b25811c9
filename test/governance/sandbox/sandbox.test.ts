import assert from "node:assert/strict";
import { test } from "node:test";
import { scratch } from "../../support/folder.ts";
import { setUp, tool } from "../../support/harness.ts";

function verdicts(t, settings, unconfined = []) {
  const access = ({ command, leaves }) => ({ command, sandbox: { confined: !leaves, unconfined } });
  const tools = [tool("sh", { risk: "L3", access })];
  const { harness } = setUp({ workspace: scratch(t).dir, tools, settings });
  return async (command, leaves) => {
    const { verdict, step } = await harness.session().explain("sh", { command, leaves });
    return `${verdict} ${step}`;
  };
}

test("a confined command is L2, or L1 where only reads are allowed", async (t) => {
  for (const [settings, expected] of [
    [{}, "allow mode"],
    [{ mode: "careful" }, "ask mode"],
    [{ mode: "plan" }, "allow mode"],
    [{ role: "reviewer", mode: "careful" }, "allow mode"],
  ]) {
    assert.equal(await verdicts(t, settings)("make"), expected);
  }
});

test("a confined command may use /tmp and unknown paths, and deny and ask rules still hold", async (t) => {
  const commands = { deny: ["curl *"], ask: ["git push *"] };
  const verdictOf = verdicts(t, { permissions: { commands, paths: { deny: ["*.pem"] } } });
  assert.equal(await verdictOf('make > /tmp/log; cat "$file"'), "allow mode");
  assert.equal(await verdictOf("make > /tmp/log", true), "deny path_rules");
  assert.equal(await verdictOf("curl x"), "deny command_rules");
  assert.equal(await verdictOf("git push"), "ask command_rules");
});

test("leaving the sandbox asks whatever the mode and the allow rules, unless its own list covers it", async (t) => {
  const settings = {
    mode: "auto",
    permissions: { allowTools: ["sh"], commands: { allow: ["git *"] } },
  };
  const verdictOf = verdicts(t, settings, ["git commit *"]);
  assert.equal(await verdictOf("git gc", true), "ask sandbox");
  assert.equal(await verdictOf("git commit -m x; git gc", true), "ask sandbox");
  assert.equal(await verdicts(t, {}, ["git commit *"])("git commit -m x", true), "allow sandbox");
  assert.equal(await verdicts(t, { role: "developer" }, ["git *"])("git gc", true), "deny role");
});

test("a glob that finds a file named like an option is not pre-approved", async (t) => {
  const folder = scratch(t, { "a.js": "" });
  const tools = [tool("sh", { risk: "L3", access: ({ command }) => ({ command }) })];
  const settings = { permissions: { commands: { allow: ["rg *"], ask: ["rg --pre *"] } } };
  const chat = setUp({ workspace: folder.dir, tools, settings }).harness.session();
  const verdict = async () => (await chat.explain("sh", { command: "rg -n x *" })).verdict;
  assert.equal(await verdict(), "allow");
  folder.put("--pre=sh", "");
  assert.equal(await verdict(), "ask");
});
