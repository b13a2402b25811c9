// The limits of reference/security.md that other tests reach only through a shorter setting.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { subAgents } from "../src/extensions/agents/delegate.ts";
import { runHook } from "../src/extensions/hooks/handlers.ts";
import { mcp } from "../src/extensions/mcp/index.ts";
import { skills } from "../src/extensions/skills/index.ts";
import { builtinTools, complete, createHarness, createModel, knowledge } from "../src/index.ts";
import { localPlaces } from "../src/platform/places.ts";
import { ROOT } from "./support/cli.ts";
import { hastyClock, manualClock } from "./support/clock.ts";
import { scratch } from "./support/folder.ts";
import { never, setUp, tool } from "./support/harness.ts";
import { says, serve } from "./support/server.ts";

/** Checks that `work` ends after exactly `ms` on the clock, and gives its value or its error. */
async function endsAfter(ms, clock, work) {
  let hasEnded = false;
  const ending = work
    .catch((error) => error)
    .finally(() => {
      hasEnded = true;
    });
  await clock.advance(ms - 1);
  assert.equal(hasEnded, false);
  await clock.advance(1);
  assert.equal(hasEnded, true);
  return ending;
}

function withFiles(t, files, options) {
  const folder = scratch(t, files);
  const workspace = folder.dir;
  const tools = builtinTools({ workspace });
  const harness = createHarness({ workspace, tools, settings: { mode: "auto" }, ...options });
  return { ...folder, harness };
}

const mcpServer = (habit) => ({
  command: process.execPath,
  args: [`${ROOT}test/support/mcp-server.mjs`, habit],
});

test("an MCP server has 10 s to start", async (t) => {
  const [clock, notices] = [manualClock(), []];
  const host = { clock, places: localPlaces(scratch(t).dir), notify: (text) => notices.push(text) };
  const starting = mcp({ mute: mcpServer("mute") }, host);
  t.after(async () => (await starting).close());
  await endsAfter(10_000, clock, starting);
  assert.match(notices.join(), /has not answered in 10 s/);
});

test("an MCP call has 60 s", async (t) => {
  const clock = manualClock();
  const host = { places: localPlaces(scratch(t).dir), notify() {} };
  const extensions = [await mcp({ s: mcpServer("plain") }, host)];
  const { harness } = withFiles(t, {}, { extensions, clock });
  t.after(() => harness.close());
  const { code } = await endsAfter(60_000, clock, harness.call("mcp__s__hang"));
  assert.equal(code, "timeout");
});

test("a hook has 60 s", async () => {
  const host = { clock: manualClock(), model: () => ({ name: "mute", stream: never }) };
  const running = runHook({ type: "prompt", prompt: "Is it fine?" }, {}, host);
  assert.match((await endsAfter(60_000, host.clock, running)).message, /did not finish in 60 s/);
});

test("a command has 2 minutes", async (t) => {
  const clock = manualClock();
  const running = withFiles(t, {}, { clock }).harness.call("run_command", { command: "sleep 60" });
  assert.equal((await endsAfter(120_000, clock, running)).code, "timeout");
});

test("a sub-agent has 30 minutes", async () => {
  const clock = manualClock();
  const model = { name: "mute", stream: never };
  const harness = createHarness({ clock, model, extensions: [subAgents(["reviewer"])] });
  const running = harness.call("delegate", { task: "Think." });
  assert.equal((await endsAfter(30 * 60_000, clock, running)).code, "timeout");
});

test("a call queues for 5 s behind one that has timed out", async () => {
  const clock = manualClock();
  const tools = [tool("t", { maxConcurrent: 1, timeoutMs: 10, run: never })];
  const { harness } = setUp({ clock, tools });
  await endsAfter(10, clock, harness.call("t"));
  assert.equal((await endsAfter(5_000, clock, harness.call("t"))).code, "unavailable");
});

test("a model may be silent for 290 s", async (t) => {
  const server = await serve(t, [{ ending: "hang" }]);
  const clock = manualClock();
  const asking = complete(createModel("vllm/x", { baseUrl: server.url, clock }), "hi");
  const errors = [];
  asking.catch((error) => errors.push(error));
  while (errors.length === 0) await clock.advance(290_000);
  assert.match(errors[0].message, /sent nothing for 290 s/);
});

test("a model's response may be 100 MB", async (t) => {
  const megabyte = `: ${"x".repeat(1e6 - 4)}\n\n`;
  const ask = async (...chunks) => {
    const { url } = await serve(t, [{ chunks }]);
    return complete(createModel("vllm/x", { baseUrl: url, clock: hastyClock() }), "hi");
  };
  const answer = says("hello");
  assert.equal((await ask(...Array(99).fill(megabyte), answer)).text, "hello");
  await assert.rejects(ask(...Array(100).fill(megabyte), answer), /endless answer/);
});

test("braces may give 256 alternatives", async (t) => {
  const { harness } = withFiles(t, {});
  const braces = (count) => `{${Array.from({ length: count }, (_, n) => n % 10)}}`;
  const codes = async (count) => [
    (await harness.call("list_files", { pattern: braces(count) })).code,
    (await harness.call("run_command", { command: `true ${braces(count)}` })).code,
  ];
  assert.deepEqual(await codes(256), [undefined, undefined]);
  assert.deepEqual(await codes(257), ["bad_pattern", "denied"]);
});

test("a line is searched for 1,000,000 characters", async (t) => {
  const line = (length) => `${"a".repeat(length - 1)}z\n`;
  const { harness } = withFiles(t, { fits: line(1_000_000), over: line(1_000_002) });
  const search = async (path) =>
    (await harness.call("search_files", { pattern: "z", path })).output;
  assert.match(await search("fits"), /^fits:1: a+z$/);
  assert.match(await search("over"), /^No matches/);
});

test("a file to edit may be 64 MiB", async (t) => {
  const { harness, path } = withFiles(t, { big: "" });
  const codeAt = async (bytes) => {
    fs.truncateSync(path("big"), bytes);
    return (await harness.call("edit_file", { path: "big", old: "a", new: "b" })).code;
  };
  assert.equal(await codeAt(64 * 2 ** 20), "binary");
  assert.equal(await codeAt(64 * 2 ** 20 + 1), "too_large");
});

test("a document of knowledge may be 10 MB", async (t) => {
  const files = { fits: "word".padEnd(1e7), over: "word".padEnd(1e7 + 1) };
  const { dir } = scratch(t, { "fits.txt": files.fits, "over.txt": files.over });
  const { ranked } = await knowledge({ folders: [dir] }).retrieve("word", () => true);
  assert.deepEqual(
    ranked.map(({ file }) => file),
    ["fits.txt"],
  );
});

test("a skill's description is cut to 1,024 characters", (t) => {
  const { dir, home } = scratch(t, {
    "s/SKILL.md": `---\ndescription: ${"x".repeat(1025)}\n---\n`,
  });
  const host = { places: localPlaces(dir), home, mayRead: () => true, notify: assert.fail };
  assert.match(skills([dir], host).prompt, /^- s: x{1024}$/m);
});
