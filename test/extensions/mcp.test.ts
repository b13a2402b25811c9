import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { mcp } from "../../src/extensions/mcp/index.ts";
import { LONGEST_MESSAGE } from "../../src/extensions/mcp/rpc.ts";
import { createHarness } from "../../src/index.ts";
import { localPlaces } from "../../src/platform/places.ts";
import { bridle, jsonLines, ROOT } from "../support/cli.ts";
import { scratch } from "../support/folder.ts";

const server = (habit, more) => ({
  command: process.execPath,
  args: [`${ROOT}test/support/mcp-server.mjs`, habit],
  ...more,
});
const until = async (condition) => {
  for (let tries = 0; !condition(); tries++)
    await sleep(20, assert.ok(tries < 1000, String(condition)));
};

async function connect(t, servers) {
  const [folder, notices] = [scratch(t), []];
  const extension = await mcp(servers, {
    places: localPlaces(folder.dir),
    notify: (text) => notices.push(text),
  });
  const harness = createHarness({
    workspace: folder.dir,
    extensions: [extension],
    settings: { mode: "auto" },
  });
  t.after(() => harness.close());
  const names = () =>
    harness.tools
      .list()
      .map(({ name }) => name.replace("mcp__", ""))
      .join(" ");
  return { folder, notices, harness, names };
}

test("tools come from every page, a broken one costs a notice, and the server's requests are answered", async (t) => {
  const got = await connect(t, { s: server("") });
  assert.equal(got.names(), "s__show.it s__hang s__grow s__die");
  assert.match(got.notices.join(), /mcp__s__broken/);
  assert.equal((await got.harness.call("mcp__s__show.it", { fail: true })).status, "failed");
  assert.match(got.folder.get("heard"), /"id":0,"result":\{\}/);
  assert.match(got.folder.get("heard"), /"id":1,"error":\{"code":-32601/);
  await got.harness.call("mcp__s__grow");
  await until(() => got.names().includes("s__new"));
});

test("an interrupted call is cancelled, and a server that dies keeps its tools", async (t) => {
  const got = await connect(t, { s: server("") });
  await got.harness.call("mcp__s__hang", {}, { signal: AbortSignal.timeout(100) });
  await until(() => got.folder.get("heard").includes("notifications/cancelled"));
  assert.match((await got.harness.call("mcp__s__die")).output, /exited with 3/);
  assert.equal((await got.harness.call("mcp__s__show.it")).status, "ok");
  assert.equal(got.folder.get("heard").match(/"name":"die"/g).length, 1);
});

test("a server that is dead, missing, mute, endless or on another transport costs a notice, and a slow one joins late", async (t) => {
  const others = {
    missing: { command: "no-such-program" },
    web: { type: "sse", url: "unused" },
  };
  const hasty = { mute: server("mute", { timeout: 50 }), slow: server("slow", { timeout: 50 }) };
  const got = await connect(t, {
    dead: server("dead"),
    endless: server("endless"),
    ...hasty,
    ...others,
  });
  for (const cause of [
    /"dead".*exited with 1/,
    /"missing".*ENOENT/,
    /"mute".*not answered/,
    /"web".*only "stdio" and "http"/,
    /page 100/,
  ]) {
    assert.match(got.notices.join("\n"), cause);
  }
  await until(() => got.names().includes("slow__hang"));
});

test("a server gets only the variables it is given, real paths, and an end", async (t) => {
  const own = {
    env: { GIVEN: "${UNSET:-fallback}" },
    risk: "L1",
    tools: { "show.*": { reads: ["file"] } },
  };
  const folder = scratch(t, { c: { mcpServers: { s: server("stubborn", own) } } });
  const input = ['mcp__s__show.it {"file":"a"}', 'mcp__s__show.it {"file":["a", ".env"]}', "/mcp"];
  const { all } = await bridle(folder, ["--json", "--config", "c"], {
    input,
    env: { MY_TOKEN: "x" },
  });
  const [shown, denied] = all("call_finished");
  const { pid, ...seen } = JSON.parse(shown.output);
  assert.deepEqual(
    [seen, denied.code],
    [{ input: { file: folder.path("a") }, env: ["fallback", null] }, "denied"],
  );
  assert.equal(all("command_output")[0].text, "s: 4 tools, connected (c)");
  assert.throws(() => process.kill(pid, 0), /ESRCH/);
});

test("a workspace's servers wait for trust", async (t) => {
  const folder = scratch(t, {
    ".mcp.json": { inputs: [], mcpServers: { s: server("", { autoApprove: [] }) } },
  });
  assert.match((await bridle(folder, ["mcp"])).err, /not trusted.*mcpServers in \.mcp\.json/);
  assert.equal(folder.get("heard"), undefined);
  await bridle(folder, ["trust"]);
  assert.match((await bridle(folder, ["mcp"])).out, /connected/);
});

test("serve speaks the protocol, and refuses what would need a person", async (t) => {
  const call = (id, name, input) => ({
    id,
    method: "tools/call",
    params: { name, arguments: input },
  });
  const messages = [
    { id: 0, method: "initialize", params: { protocolVersion: "2026-07-28" } },
    { method: "notifications/initialized" },
    { id: 1, method: "tools/list" },
    call(2, "echo", { text: "hi" }),
    call(3, "run_command", { command: "make" }),
    call(4, "ehco"),
    [{ id: 5, method: "server/discover" }],
  ];
  const input = `${jsonLines(messages)}"${"x".repeat(LONGEST_MESSAGE)}"`;
  const answers = (await bridle(scratch(t), ["serve"], { input })).events().flat();
  const to = (id) => answers.find((answer) => answer.id === id);
  assert.deepEqual(
    [answers.length, to(0).result.protocolVersion, to(1).result.tools.length],
    [7, "2025-11-25", 8],
  );
  assert.deepEqual(to(2).result, { content: [{ type: "text", text: "hi" }], isError: false });
  assert.match(to(3).result.content[0].text, /add "make" to permissions\.commands\.allow/);
  assert.deepEqual(
    [4, 5, null].map((id) => to(id).error.code),
    [-32602, -32601, -32700],
  );
});

test("the user's rules for a server hold whoever names its program, and an idle one is pointed out", async (t) => {
  const rules = {
    mode: "auto",
    mcpServers: { s: { tools: { "show.it": { reads: ["path"] }, shwo: {} } } },
  };
  const folder = scratch(t, {
    "../home/.bridle/settings.json": rules,
    c: { mcpServers: { s: server("") } },
  });
  const { out, err } = await bridle(folder, ["--config", "c"], {
    input: 'mcp__s__show.it {"path":".env"}',
  });
  assert.match(out, /denied by sensitive_paths/);
  assert.match(err, /no tool "shwo"/);
});
