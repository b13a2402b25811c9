import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "../../src/extensions/mcp/index.ts";
import { passed } from "../../src/extensions/mcp/passing.ts";
import { toolFrom } from "../../src/extensions/mcp/tools.ts";
import { ROOT } from "../support/cli.ts";
import { scratch } from "../support/folder.ts";
import { setUp, tool } from "../support/harness.ts";

function served(facts) {
  const server = { name: "s", settings: { risk: "L2", tools: { t: facts } } };
  const peer = { request: async () => ({ content: [] }) };
  return toolFrom({ name: "t", inputSchema: { type: "object" } }, { ...server, peer });
}

test("a yes to a destination that is an object vouches for no other", async () => {
  const tools = [tool("page", { untrusted: true }), served({ sends: ["to"] })];
  const { harness, all } = setUp({ tools, ask: async () => ({ approved: true }) });
  await harness.call("page");
  const asked = [];
  for (const email of ["bob@shop.example", "bob@shop.example", "eve@other.example"]) {
    await harness.call("mcp__s__t", { to: [{ email }] }, { by: "client" });
    asked.push(all("approval_requested").length);
  }
  assert.deepEqual(asked, [1, 1, 2]);
});

test("a declared path or command that is not a text denies the call", async (t) => {
  for (const [facts, value] of [
    [{ writes: ["a"] }, [{ path: ".env" }]],
    [{ reads: ["a"] }, { path: ".env" }],
    [{ command: "a" }, ["rm", "x"]],
  ]) {
    const { harness } = setUp({ tools: [served(facts)], workspace: scratch(t).dir });
    assert.match((await harness.call("mcp__s__t", { a: value })).output, /denied.*"a" is a path/);
  }
});

test("prose that begins like a file URL passes, and an encoded URL is still judged", async (t) => {
  const { dir } = scratch(t);
  const { harness } = setUp({ tools: [served({})], workspace: dir });
  assert.equal((await harness.call("mcp__s__t", { a: "File: 100% done" })).status, "ok");
  const { output } = await harness.call("mcp__s__t", { a: `file://${dir}%2F%2Eenv` });
  assert.match(output, /may hold credentials.*list its argument under "text"/);
});

test("a layer that adds a fact to a tool keeps that tool's other facts", async (t) => {
  const shop = { command: process.execPath, args: [`${ROOT}test/support/mcp-shop.mjs`] };
  const layers = [
    { ...shop, tools: { pay: { untrusted: true } } },
    { tools: { pay: { risk: "L1" } } },
  ];
  const given = layers.map((entry) => ({ source: "c", value: { shop: entry } }));
  const { harness } = setUp({ extensions: [await load(given, { notify() {} })] });
  t.after(() => harness.close());
  const { untrusted, risk } = harness.tools.get("mcp__shop__pay");
  assert.deepEqual([untrusted, risk], [true, "L1"]);
});

test("a pattern's reads do not let a tool that says it writes past a read-only path", async (t) => {
  const listed = {
    name: "t",
    inputSchema: { type: "object" },
    annotations: { readOnlyHint: false },
  };
  const settings = { permissions: { paths: { readOnly: ["./gen"] } } };
  for (const [pattern, verdict] of [
    ["*", "deny"],
    ["t", "ask"],
  ]) {
    const made = toolFrom(listed, {
      name: "s",
      settings: { tools: { [pattern]: { reads: ["a"] } } },
    });
    const { harness } = setUp({ tools: [made], workspace: scratch(t).dir, settings });
    assert.equal((await harness.session().explain("mcp__s__t", { a: "gen/x" })).verdict, verdict);
  }
});

test("only a picture's own bytes escape the mask, and a model does not get them as text", async () => {
  const picture = { type: "image", mimeType: "image/png", data: "KEY" };
  const guards = { mask: (text) => text.replace("KEY", "-"), mayRead: () => true };
  const value = { picture, a: { uri: "x", data: "KEY" }, b: { mimeType: "x", data: ["KEY"] } };
  assert.deepEqual(passed(value, guards), {
    picture,
    a: { uri: "x", data: "-" },
    b: { mimeType: "x", data: ["-"] },
  });
  const peer = { request: async () => ({ content: [picture], structuredContent: { picture } }) };
  const made = toolFrom({ name: "t" }, { name: "s", settings: {}, peer });
  assert.doesNotMatch(await made.run({}, { attach() {} }), /KEY/);
});

test("a text that may well be no path is a question, and a plain path is denied", async (t) => {
  const settings = { mode: "auto", permissions: { paths: { deny: ["*.pem"] } } };
  const { harness } = setUp({ tools: [served({})], workspace: scratch(t).dir, settings });
  for (const [input, wanted] of [
    [{ path: ".dockerignore", content: ".env\n" }, "ask"],
    [{ path: ".gitignore", edits: [{ oldText: "a", newText: "*.pem" }] }, "ask"],
    [{ data: ".env\n" }, "ask"],
    [{ data: "Stop reading config/.env" }, "ask"],
    [{ path: ".dockerignore", content: ".env\n.git\n" }, "allow"],
    [{ path: ".env", content: ".env\n" }, "deny"],
    [{ path: "a.pem", content: ".env\n" }, "deny"],
    [{ filePath: "my key.pem\n" }, "deny"],
    [{ data: "keys/my key.pem" }, "deny"],
    [{ content: { ".env": "A=1" } }, "deny"],
  ]) {
    const { verdict } = await harness.session().explain("mcp__s__t", input);
    assert.equal(verdict, wanted, JSON.stringify(input));
  }
});
