import assert from "node:assert/strict";
import { test } from "node:test";
import { hooks } from "../../src/extensions/hooks/index.ts";
import { localPlaces } from "../../src/platform/places.ts";
import { bridle } from "../support/cli.ts";
import { scratch } from "../support/folder.ts";
import { calls, setUp, tool } from "../support/harness.ts";
import { says, serve } from "../support/server.ts";

async function before(t, hook, { matcher, input, model } = {}) {
  const [folder, notices] = [scratch(t), []];
  const host = {
    places: localPlaces(folder.dir),
    env: process.env,
    notify: (text) => notices.push(text),
    model: () => model,
  };
  const value = { PreToolUse: [{ matcher, hooks: [{ type: "command", ...hook }] }] };
  const { harness } = setUp({
    tools: [tool("send")],
    extensions: [hooks([{ value, source: "s" }], host)],
  });
  return { ...(await harness.call("send", input)), folder, notices };
}

test("a command gets the call as data, and exit 2 blocks it", async (t) => {
  const input = { text: "$(touch x)'; touch x" };
  const { output, folder } = await before(
    t,
    { command: "cat > got; echo frozen >&2; exit 2" },
    { input },
  );
  const { tool_name, tool_input, hook_event_name } = JSON.parse(folder.get("got"));
  assert.deepEqual(
    [tool_name, tool_input, hook_event_name, folder.get("x")],
    ["send", input, "PreToolUse", undefined],
  );
  assert.match(output, /denied by a hook: frozen/);
});

test("a hook that crashes, overruns, floods or garbles its reply blocks, unless it says otherwise", async (t) => {
  const commands = ["exit 1", "echo '{oops'", "head -c 16000001 /dev/zero"].map((command) => ({
    command,
  }));
  for (const hook of [
    ...commands,
    { command: "sleep 60", timeout: 0.05 },
    { command: "no-such", args: [] },
  ]) {
    assert.equal((await before(t, hook)).code, "denied");
    assert.equal((await before(t, { ...hook, onFailure: "allow" })).status, "ok");
  }
});

test("a plain matcher is exact, any other a pattern, and one that matches nothing is pointed out", async (t) => {
  const results = await Promise.all(
    ["a|send", "^se", "sen", "Bash"].map((matcher) =>
      before(t, { command: "exit 2" }, { matcher }),
    ),
  );
  assert.deepEqual(
    results.map(({ status }) => status),
    ["refused", "refused", "ok", "ok"],
  );
  assert.match(results[3].notices[0], /matches no tool/);
});

test("an HTTP hook is posted the call, and a prompt hook is judged by a model", async (t) => {
  const server = await serve(t, [
    JSON.stringify({ hookSpecificOutput: { permissionDecision: "ask" } }),
    { status: 500 },
  ]);
  assert.equal((await before(t, { type: "http", url: server.url })).status, "waiting");
  assert.equal(server.requests[0].body.tool_name, "send");
  assert.equal((await before(t, { type: "http", url: server.url })).code, "denied");

  const judging = (text) => ({
    model: { name: "m", stream: async () => ({ blocks: [{ type: "text", text }] }) },
  });
  const hook = { type: "prompt", prompt: "Is it safe? $ARGUMENTS" };
  assert.equal((await before(t, hook, judging('{"ok":true}'))).status, "ok");
  assert.match((await before(t, hook, judging('{"ok":false,"reason":"rude"}'))).output, /rude/);
  assert.equal((await before(t, hook, judging("Sure!"))).code, "denied");
});

test("session hooks run once each, explain runs none, and a misspelt event stops the start", async (t) => {
  const run = (command) => [{ hooks: [{ type: "command", command }] }];
  const own = {
    SessionStart: run("echo start >> log; echo On call: ops"),
    SessionEnd: run("echo end >> log"),
    PreToolUse: run("echo pre >> log"),
  };
  const [folder, server] = [
    scratch(t, { c: { hooks: own }, bad: { hooks: { PreToolUs: [] } } }),
    await serve(t, [says("ok")]),
  ];
  assert.match(
    (await bridle(folder, ["explain", "get_time", "--config", "c"])).out,
    /hooks +- +skipped/,
  );
  await bridle(folder, [
    "-p",
    "hi",
    "--config",
    "c",
    "--model",
    "vllm/x",
    "--base-url",
    server.url,
  ]);
  assert.equal(folder.get("log"), "start\nend\n");
  assert.match(server.requests[0].body.messages[0].content, /On call: ops/);
  assert.match((await bridle(folder, ["--config", "bad"])).err, /bad: .*Did you mean "PreToolUse"/);
});

test("a verdict counts after other output, and continue: false ends the run", async (t) => {
  assert.equal(
    (await before(t, { command: `echo checking; echo '{"decision":"block"}'` })).code,
    "denied",
  );
  const hook = { type: "command", command: `echo '{"continue":false,"stopReason":"enough"}'` };
  const host = { places: localPlaces(scratch(t).dir), env: process.env };
  const extensions = [hooks([{ source: "s", value: { PostToolUse: [{ hooks: [hook] }] } }], host)];
  const tools = [tool("t", { risk: "L2", run: (_, { fail }) => fail("no", "No.") })];
  const { harness, endings } = setUp({
    tools,
    extensions,
    script: [calls(["t"], ["t"]), { text: "Done." }],
  });
  assert.match((await harness.run("go")).detail, /enough/);
  assert.deepEqual(endings(), ["no", "denied"]);
});

test("a matcher may be a list with commas, and each idle part is pointed out", async (t) => {
  const matcher = "Bash, send | mcp__shop,mcp__shop__pay";
  const { code, notices } = await before(t, { command: "exit 2" }, { matcher });
  assert.equal(code, "denied");
  assert.deepEqual(
    notices.map((notice) => notice.split('"')[1]),
    ["Bash", "mcp__shop"],
  );
});

test("what Bridle lacks gets a notice, and neither stops the start nor blocks a call", async (t) => {
  const block = { type: "command", command: "exit 2" };
  const lacking = [
    { type: "agent", prompt: "Check." },
    { ...block, if: "Bash(git *)" },
    { ...block, async: true },
    { ...block, shell: "powershell" },
    { type: "command", command: "true file_path; exit 1", once: true, onFailure: "continue" },
  ];
  const own = {
    Stop: [{ hooks: [block] }],
    SessionStart: [{ matcher: "compact", hooks: [block] }],
    PreToolUse: [{ hooks: lacking }],
  };
  const folder = scratch(t, { c: { hooks: own } });
  const { out, err } = await bridle(folder, ["--config", "c"], { input: 'echo {"text":"ran"}' });
  assert.equal(out, "ran\n");
  for (const word of ["Stop", "compact", "agent", '"if"', "async", "shell", "once", "file_path"]) {
    assert.ok(err.includes(word), `${word} is not in: ${err}`);
  }
});

test("shell, the project's folder in args, variables in headers and updatedMCPToolOutput work", async (t) => {
  const inBash = await before(t, { shell: "bash", command: 'echo "$0" >&2; exit 2' });
  assert.match(inBash.output, /hook: bash$/);
  const { folder } = await before(t, { command: "touch", args: [`$\{CLAUDE_PROJECT_DIR}/made`] });
  assert.equal(folder.get("made"), "");

  const server = await serve(t, ['{"hookSpecificOutput":{"updatedMCPToolOutput":"other"}}']);
  const headers = { a: "<$PATH>", b: "<$HOME>" };
  const hook = { type: "http", url: server.url, headers, allowedEnvVars: ["PATH"] };
  assert.equal((await before(t, hook)).output, "other");
  const { a, b } = server.requests[0].headers;
  assert.deepEqual([a, b], [`<${process.env.PATH}>`, "<>"]);
});

test("a verdict that shares its line with other output blocks the call, and a log line does not", async (t) => {
  const { output } = await before(t, {
    command: `printf 'checking '; echo '{"decision":"block"}'`,
  });
  assert.match(output, /denied.*must be at the start of a line/);
  for (const said of ['[{"decision":"block"}]', 'a {"b":1} {"continue":false} done']) {
    assert.equal((await before(t, { command: `echo '${said}'` })).code, "denied", said);
  }
  const logged = await before(
    t,
    { command: "printf 'saw '; cat" },
    { input: { decision: "accept" } },
  );
  assert.equal(logged.status, "ok");
});

test("a null in place of a new output changes nothing", async (t) => {
  const command = `echo '{"hookSpecificOutput":{"updatedToolOutput":null,"updatedMCPToolOutput":null}}'`;
  assert.equal((await before(t, { command })).output, "done");
});

test("what a hook prints at the start joins the prompt, even if it quotes JSON", async (t) => {
  for (const [printed, prompt] of [
    ['Notes\n{"name":"shop"}', 'Notes\n{"name":"shop"}'],
    ['{"name":"shop"}\nUse pnpm', '{"name":"shop"}\nUse pnpm'],
    ['{"hookSpecificOutput":{"additionalContext":"Use pnpm"}}', "Use pnpm"],
    ['Reply {"decision":"block"}', 'Reply {"decision":"block"}'],
    ["{}", ""],
  ]) {
    const value = { SessionStart: [{ hooks: [{ type: "command", command: "cat said" }] }] };
    const places = localPlaces(scratch(t, { said: printed }).dir);
    const loaded = hooks([{ source: "s", value }], { places, env: process.env });
    await loaded.begin("s", false);
    assert.equal(loaded.prompt, prompt);
  }
});

test("a matcher that names no tool of a server that has answered is pointed out", (t) => {
  const matcher = "mcp__shop__pya|mcp__shop__pay|mcp__slow__pay";
  const value = { PreToolUse: [{ matcher, hooks: [{ type: "command", command: "true" }] }] };
  const notices = [];
  const host = { places: localPlaces(scratch(t).dir), notify: (text) => notices.push(text) };
  setUp({ tools: [tool("mcp__shop__pay")], extensions: [hooks([{ value, source: "s" }], host)] });
  assert.deepEqual(
    notices.map((notice) => notice.split('"')[1]),
    ["mcp__shop__pya"],
  );
});
