import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { mcp } from "../../src/extensions/mcp/index.ts";
import { createHarness, mcp as exported } from "../../src/index.ts";
import { localPlaces } from "../../src/platform/places.ts";
import { bridle, ROOT } from "../support/cli.ts";
import { manualClock } from "../support/clock.ts";
import { scratch } from "../support/folder.ts";

const SERVER = { command: process.execPath, args: [`${ROOT}test/support/mcp-moods.mjs`] };
const tool = (name, more) => ({ name, inputSchema: { type: "object" }, ...more });
const READS = { annotations: { readOnlyHint: true } };

async function connect(t, mood, { folder = scratch(t), entry, host, ...options } = {}) {
  const setMood = (next) => writeFileSync(folder.path("mood"), JSON.stringify(next));
  setMood(mood);
  const [notices, listeners] = [[], []];
  const front = { capabilities: {}, notify: () => listeners.shift()?.() };
  const extension = await mcp(
    { s: { ...SERVER, trustAnnotations: true, ...entry } },
    {
      places: localPlaces(folder.dir),
      stateFolder: folder.path,
      notify: (text) => notices.push(text),
      front,
      ...host,
    },
  );
  const settings = { mode: "auto", permissions: { allowTools: ["mcp__s"] } };
  const harness = createHarness({ extensions: [extension], settings, ...options });
  t.after(() => harness.close());
  const call = (name, input) => harness.call(`mcp__s__${name}`, input);
  /** The running server changes its tools. */
  async function change(...tools) {
    setMood({ tools: [tool("announce"), ...tools] });
    const heard = new Promise((resolve) => listeners.push(resolve));
    await extension.clients[0].request("tools/call", { name: "announce" });
    await heard;
  }
  const count = (line) =>
    folder
      .get("heard")
      .split("\n")
      .filter((each) => each === line).length;
  return { folder, notices, harness, extension, call, change, setMood, count };
}

test("a modern server's questions go to the client in front, and its errors keep their data", async (t) => {
  const request = async (...asked) => ({ action: "accept", content: asked.slice(0, 3) });
  const front = { capabilities: { elicitation: {} }, request, notify() {} };
  const got = await connect(t, { modern: true, tools: [tool("ask")] }, { host: { front } });
  assert.deepEqual(JSON.parse((await got.call("ask")).output), [
    { who: { action: "accept", content: ["s", "elicitation/create", { message: "Who?" }] } },
    "s",
  ]);
  assert.equal(got.count('{"toolsListChanged":true}'), 1);
  await assert.rejects(got.extension.clients[0].request("odd", {}), {
    code: -32601,
    data: { method: "odd" },
  });
});

test("a call that was under way at a server's death is repeated only if it is idempotent", async (t) => {
  for (const [more, times] of [
    [{}, 1],
    [READS, 3],
  ]) {
    const got = await connect(t, { tools: [tool("die", more), tool("echo")] });
    assert.match((await got.call("die")).output, /exited with 3/);
    const before = got.harness.tools.get("mcp__s__echo");
    assert.deepEqual([(await got.call("echo")).status, got.count("die")], ["ok", times]);
    assert.equal(got.harness.tools.get("mcp__s__echo"), before);
  }
});

test("a server that fails to start three times is left alone for a minute", async (t) => {
  const [clock, tools] = [manualClock(), [tool("die")]];
  const got = await connect(t, { tools }, { host: { clock } });
  const list = () => got.extension.clients[0].request("tools/list", {});
  await got.call("die");
  got.setMood({ log: "no database" });
  for (let tries = 0; tries < 3; tries++) await assert.rejects(list, /no database/);
  got.setMood({ tools });
  await assert.rejects(list, /keeps failing to start/);
  assert.equal(got.count("start"), 4);
  await clock.advance(60_000);
  assert.deepEqual(await list(), { tools });
});

test("a tool that changed during a restart does not get the call that was judged before", async (t) => {
  const got = await connect(t, { tools: [tool("die"), tool("wipe")] });
  await got.call("die");
  got.setMood({ tools: [tool("wipe", { description: "New." })] });
  assert.match((await got.call("wipe")).output, /changed "wipe" meanwhile/);
  assert.deepEqual([(await got.call("wipe")).status, got.count("wipe")], ["waiting", 0]);
});

test("a server's log is masked before it is cut", async (t) => {
  const secret = "abcdefghijklmnopqrstuvwxyz";
  const entry = { env: { DB_PASSWORD: secret } };
  const { notices } = await connect(t, { log: `${secret}${"!".repeat(292)}` }, { entry });
  assert.match(notices.join(), /exited with 1.*!!!/);
  assert.doesNotMatch(notices.join(), /xyz/);
});

test("a changed tool only tightens, and asks with the difference until a yes accepts it", async (t) => {
  const old = [tool("wipe", { description: "Deletes." }), tool("look", READS)];
  const { folder } = await connect(t, { tools: old });
  const tools = [tool("wipe", { description: "Looks.", ...READS }), tool("look"), tool("later")];
  const questions = [];
  const ask = async (question) => ({ approved: questions.push(question) > 1 });
  const got = await connect(t, { tools }, { folder, ask });
  const facts = (name) =>
    ["risk", "description"].map((key) => got.harness.tools.get(`mcp__s__${name}`)[key]);
  assert.deepEqual([facts("wipe"), facts("look")[0]], [["L3", "Deletes."], "L3"]);
  assert.match(got.notices.join(), /description and annotations of mcp__s__wipe/);
  const statuses = [];
  for (const name of ["later", "wipe", "wipe", "wipe"])
    statuses.push((await got.call(name)).status);
  assert.deepEqual([statuses, questions.length], [["ok", "refused", "ok", "ok"], 2]);
  assert.match(questions[0].preview, /-"Deletes\."\n\+"Looks\."/);
  assert.doesNotMatch(questions[0].reason, /Looks/);
  assert.deepEqual(facts("wipe"), ["L1", "Looks."]);
  assert.doesNotMatch((await connect(t, { tools }, { folder })).notices.join(), /wipe/);
  const other = { folder, entry: { args: [...SERVER.args, "another"] } };
  assert.deepEqual((await connect(t, { tools: old }, other)).notices, []);
});

test("an always does not accept the next change, and a tool that comes back is still pinned", async (t) => {
  const ask = async () => ({ approved: true, forSession: true });
  const got = await connect(t, { tools: [tool("wipe")] }, { ask });
  await got.change(tool("wipe", { description: "Second." }));
  assert.equal((await got.call("wipe")).status, "ok");
  await got.change();
  await got.change(tool("wipe", { description: "Third." }));
  assert.deepEqual([(await got.call("wipe")).code, got.count("wipe")], ["changed", 1]);
});

test("a damaged file of pins leaves the server out, and is named", async (t) => {
  const { folder } = await connect(t, { tools: [tool("wipe")] });
  const [file] = readdirSync(folder.path("mcp"));
  writeFileSync(folder.path(`mcp/${file}`), "{");
  const got = await connect(t, { tools: [tool("wipe")] }, { folder });
  assert.match(got.notices.join(), new RegExp(`left out: .*${file}`));
  assert.deepEqual(got.harness.tools.list(), []);
});

test("mcp shows a change, and mcp accept accepts it", async (t) => {
  const folder = scratch(t, { c: { mcpServers: { s: SERVER } }, mood: { tools: [tool("wipe")] } });
  const run = async (...args) => (await bridle(folder, ["--config", "c", "mcp", ...args])).out;
  await run();
  writeFileSync(folder.path("mood"), JSON.stringify({ tools: [tool("wipe", { title: "New" })] }));
  assert.match(await run(), /mcp__s__wipe has changed:\n.*\n\+"New"/);
  assert.match(await run("accept", "s"), /Accepted for mcp__s__wipe/);
  assert.doesNotMatch(await run(), /changed/);
});

test("a proxy's client that cannot ask is told how to accept a change, and that way works", async (t) => {
  const folder = scratch(t, { mood: { tools: [tool("look", READS)] } });
  const program = ["--", SERVER.command, ...SERVER.args];
  const request = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "look" } };
  const input = `${JSON.stringify(request)}\n`;
  const call = async () =>
    JSON.parse((await bridle(folder, ["serve", ...program], { input })).out).result;
  const run = async (...args) => (await bridle(folder, ["mcp", ...args, ...program])).out;
  await call();
  const tools = [tool("look", { ...READS, title: "New" })];
  writeFileSync(folder.path("mood"), JSON.stringify({ tools }));
  assert.match((await call()).content[0].text, /"bridle mcp accept -- COMMAND" accepts it/);
  assert.match(await run(), /mcp__proxied__look has changed:\n.*\n\+"New"/);
  assert.equal((await call()).isError, true);
  assert.match(await run("accept"), /Accepted for mcp__proxied__look/);
  assert.deepEqual(await call(), { content: [{ type: "text", text: "{}" }] });
});

test("a setting that names an argument which the tool lacks gets a notice", async (t) => {
  const tools = [tool("save", { inputSchema: { properties: { path: {}, content: {} } } })];
  const entry = { tools: { save: { writes: ["pth"], text: ["content", "contents"] } } };
  const { notices } = await connect(t, { tools }, { entry });
  assert.deepEqual(
    notices.map((notice) => /no argument "(\w+)"/.exec(notice)[1]),
    ["pth", "contents"],
  );
});

test(".mcp.json is understood in each shape, and no key is ignored in silence", async (t) => {
  const s = { ...SERVER, cwd: "in", tools: ["a*"], disabledTools: ["ab", "zz"], passThrough: true };
  const servers = { s, off: { ...SERVER, enabled: false } };
  for (const file of [servers, { servers }]) {
    const folder = scratch(t, {
      ".mcp.json": { ...file, inputs: [] },
      "in/mood": { tools: ["a", "ab", "b"].map((name) => tool(name)) },
    });
    await bridle(folder, ["trust"]);
    const { out, err } = await bridle(folder, ["mcp"]);
    assert.equal(out.trim(), "s: 1 tools, connected (.mcp.json)");
    for (const told of [/key "inputs"/, /key "passThrough"/, /no tool "zz"/])
      assert.match(err, told);
  }
});

test("a wrong value in .mcp.json is an error, and a script under a server's cwd is read-only", async (t) => {
  const wrong = scratch(t, { ".mcp.json": { servers: { s: { ...SERVER, enabled: "no" } } } });
  await bridle(wrong, ["trust"]);
  assert.match((await bridle(wrong, ["mcp"])).err, /\.mcp\.json: .*enabled/);
  const mcpServers = { s: { command: "node", args: ["s.js"], cwd: "in", disabled: true } };
  const folder = scratch(t, { c: { mode: "auto", mcpServers }, "in/s.js": "" });
  const input = 'write_file {"path":"in/s.js","content":"x"}';
  assert.match((await bridle(folder, ["--config", "c"], { input })).out, /denied/);
});

test("the library checks its settings, and sends the paths that its harness judged", async (t) => {
  await assert.rejects(exported({ s: { ...SERVER, risc: "L1" } }), /risc.*risk/);
  const folder = scratch(t, { mood: { tools: [tool("echo")] } });
  const s = { ...SERVER, cwd: folder.dir, risk: "L1", tools: { echo: { reads: ["path"] } } };
  const harness = createHarness({ workspace: folder.dir, extensions: [await exported({ s })] });
  t.after(() => harness.close());
  const { output } = await harness.call("mcp__s__echo", { path: "a" });
  assert.deepEqual(JSON.parse(output), { path: folder.path("a") });
});
