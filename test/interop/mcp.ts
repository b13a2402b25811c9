// Our client against the official servers, and the official client against `bridle serve`.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { bridle, envFor, ROOT, TSX } from "../support/cli.ts";
import { scratch } from "../support/folder.ts";

const peers = createRequire(`${ROOT}test/peers/`);
const official = (name, args, more) => ({
  command: process.execPath,
  args: [
    `${ROOT}test/peers/node_modules/@modelcontextprotocol/server-${name}/dist/index.js`,
    ...args,
  ],
  ...more,
});
const FILES = official("filesystem", ["."], {
  trustAnnotations: true,
  tools: { "*": { reads: ["path", "paths"] }, write_file: { writes: ["path"] } },
});
const settings = (mcpServers) => ({
  mcpServers,
  permissions: { paths: { deny: ["private.txt"] } },
});

test("server-filesystem: reads run, a denied path does not, and a write waits", async (t) => {
  const folder = scratch(t, { "a.txt": "hello", "private.txt": "no", c: settings({ fs: FILES }) });
  const input = [
    ...["a.txt", "missing.txt", "private.txt"].map(
      (path) => `mcp__fs__read_text_file {"path":"${path}"}`,
    ),
    'mcp__fs__read_multiple_files {"paths":["a.txt","private.txt"]}',
    'mcp__fs__write_file {"path":"b.txt","content":"new"}',
    "/approve",
  ];
  const { all, endings, err } = await bridle(folder, ["--json", "--config", "c"], { input });
  assert.deepEqual([endings(), err], [["ok", "tool_error", "denied", "denied", "ok"], ""]);
  assert.deepEqual(
    [all("call_finished")[0].output, all("approval_requested").length, folder.get("b.txt")],
    ["hello", 1, "new"],
  );
});

test("server-everything: every schema compiles, and calls are mended, refused and timed out", async (t) => {
  const folder = scratch(t, {
    c: settings({ all: official("everything", [], { risk: "L1", timeout: 8000 }) }),
  });
  const input = [
    'mcp__all__get-sum {"a":"2","b":3}',
    'mcp__all__echo {"mesage":"hi"}',
    "mcp__all__get-tiny-image",
    'mcp__all__trigger-long-running-operation {"duration":60,"steps":2}',
    'mcp__all__echo {"message":"still there"}',
  ];
  const { all, endings, err } = await bridle(folder, ["--json", "--config", "c"], { input });
  assert.deepEqual([endings(), err], [["ok", "invalid_arguments", "ok", "timeout", "ok"], ""]);
  assert.match(
    all("call_finished")
      .map(({ output }) => output)
      .join("\n"),
    /is 5.*Did you mean "message".*\[image: image\/png\]/s,
  );
});

test("the official client gets our rules in front of a server that has none", async (t) => {
  const { Client } = peers("@modelcontextprotocol/sdk/client/index.js");
  const { StdioClientTransport } = peers("@modelcontextprotocol/sdk/client/stdio.js");
  const folder = scratch(t, { "a.txt": "hello", "private.txt": "no", c: settings({ fs: FILES }) });
  const args = [...TSX, `${ROOT}src/main.ts`, "serve", "--config", "c"];
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args,
      cwd: folder.dir,
      env: envFor(folder),
    }),
  );
  try {
    await client.ping();
    assert.ok(
      (await client.listTools()).tools.some(({ name }) => name === "mcp__fs__read_text_file"),
    );
    const say = async (name, input) =>
      (await client.callTool({ name: `mcp__fs__${name}`, arguments: input })).content[0].text;
    assert.equal(await say("read_text_file", { path: "a.txt" }), "hello");
    assert.match(await say("read_text_file", { path: "private.txt" }), /denied by path_rules/);
    assert.match(await say("write_file", { path: "b", content: "" }), /permissions\.allowTools/);
    await assert.rejects(say("nothing", {}), /-32602/);
  } finally {
    await client.close();
  }
  assert.match((await bridle(folder, ["log"])).out, /client proposes mcp__fs__read_text_file/);
});
