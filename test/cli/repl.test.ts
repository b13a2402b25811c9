import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { bridle, envFor, jsonLines, launch, MAIN } from "../support/cli.ts";
import { scratch } from "../support/folder.ts";
import { calls } from "../support/harness.ts";
import { says, serve } from "../support/server.ts";

const TOOLS = `const base = { description: "", inputSchema: { type: "object" }, risk: "L1" };
export default [
  { ...base, name: "hang", run: () => new Promise(() => { setInterval(() => {}, 999); process.kill(process.pid, "SIGINT"); }) },
  { ...base, name: "noisy", run() { console.log("noise"); setTimeout(() => { throw new Error("late"); }); return new Promise((r) => setTimeout(r, 50)); } },
  { ...base, name: "send", risk: "L3", run: () => "sent" },
];`;

test("piped input gets plain results, and no line ends the REPL", async (t) => {
  const input = [
    'echo {"text":"a\\u001b[2Jb"}',
    "/hlep",
    "/log --nope",
    "x".repeat(11e6),
    "get_time",
    "Exit",
    "get_time",
  ];
  const { out, err, code } = await bridle(scratch(t), [], { input });
  assert.match(
    out,
    /^a\\u001b\[2Jb\n✗ \[gate\] There is no tool "….*\n\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\n$/,
  );
  assert.match(err, /Did you mean "help"\?\nThere is no flag --nope/);
  assert.equal(code, 0);
});

test("with --json only events reach standard output, whatever a tool prints or throws", async (t) => {
  const folder = scratch(t, { "t.mjs": TOOLS });
  const { endings, all } = await bridle(folder, ["--json", "--tools", "t.mjs"], {
    input: ["noisy", "/tools", "/tools disable echo", "echo"],
  });
  assert.deepEqual(endings(), ["ok", "unavailable"]);
  assert.equal(all("command_output")[0].tools.length, 11);
});

test("-p prints the answer alone, from a real HTTP server", async (t) => {
  const server = await serve(t, [says("Hello.")]);
  const folder = scratch(t, { "AGENTS.md": "Use tabs." });
  const { out, code } = await bridle(folder, [
    "-p",
    "hi",
    "--model",
    "vllm/x",
    "--base-url",
    server.url,
  ]);
  assert.deepEqual([out, code], ["Hello.\n", 0]);
  assert.match(server.requests[0].body.messages[0].content, /Use tabs\./);
});

test("an AGENTS.md that leads to a secret is left out, and a long one is cut", async (t) => {
  const [linked, long] = [
    scratch(t, { ".env": "k", "AGENTS.md": "-> .env" }),
    scratch(t, { "AGENTS.md": "x".repeat(32_001) }),
  ];
  assert.match((await bridle(linked, ["tools"])).err, /AGENTS.md is left out/);
  assert.match((await bridle(long, ["tools"])).err, /cut to 32000/);
});

test("Ctrl-C stops a tool that ignores it, and -p exits 130", async (t) => {
  const folder = scratch(t, { "t.mjs": TOOLS, s: jsonLines([calls(["hang"])]) });
  const running = bridle(folder, ["-p", "go", "--json", "--tools", "t.mjs", "--script", "s"]);
  // The tool sends the signal itself, so that it surely comes while the tool runs.
  const { code, endings } = await running;
  assert.deepEqual([code, endings()], [130, ["aborted"]]);
});

test("the demo shows which step stops each mistake, and waits for a person", async (t) => {
  const { out } = await bridle(scratch(t), [], {
    input: ["/demo", "/reject", "/demo", "/approve"],
  });
  assert.match(
    out,
    /scripted.*send_mail needs approval.*\[gate\].*tool_policy.*\[retry\].*tool_policy.*\[approval\].*not approved.*Refunded \$80/s,
  );
});

test("bad usage exits 2 and says what to do", async (t) => {
  const folder = scratch(t, { s: '{"text":"a"}\n{"txet":"b"}', "t.mjs": "export default {}" });
  const rows = [
    [["--sesion", "x"], /Did you mean "--session"/],
    [["-p", "hi"], /needs a model/],
    [["--max-turns", "lots"], /--max-turns: .*integer/],
    [["--script", "s"], /s:2:2: .*Did you mean "text"/],
    [["--tools", "t.mjs"], /as a list/],
    [["explain"], /Usage: explain CALL/],
  ];
  for (const [args, message] of rows) {
    const { code, err } = await bridle(folder, args);
    assert.equal(code, 2);
    assert.match(err, message);
  }
});

test("check gates a file of calls, and doctor fails a tool that declares too little", async (t) => {
  const tools = [{ name: "add", inputSchema: { properties: { n: { type: "number" } } } }];
  const proposed = [
    { id: "1", name: "add", arguments: '{"n":"2"}' },
    { id: "2", name: "ad" },
    { name: "add" },
  ];
  const folder = scratch(t, { "t.mjs": TOOLS, c: jsonLines([{ tools, calls: proposed }]) });
  const [mended, unknown, nameless] = (await bridle(folder, ["check", "--json", "c"])).events();
  assert.deepEqual(
    [mended.arguments, unknown.suggestions, nameless.code],
    [{ n: 2 }, ["add"], "malformed_call"],
  );
  assert.equal((await bridle(folder, ["doctor"])).code, 0);
  const { code, out } = await bridle(folder, ["doctor", "hang", "--tools", "t.mjs"]);
  assert.equal(code, 1);
  assert.match(out, /2\/9 +an experiment.*set timeoutMs/s);

  const mail = '{ name: "mail", inputSchema: { properties: { to: {} } }, run() {} }';
  const declared = `{ ...${mail}, name: "post", access: ({ to }) => ({ sends: [to] }) }`;
  folder.put("m.mjs", `export default [${mail}, ${declared}];`);
  const { scores } = (await bridle(folder, ["doctor", "--json", "--tools", "m.mjs"])).events()[0];
  assert.deepEqual(
    scores.filter(({ warning }) => warning).map(({ tool }) => tool),
    ["mail"],
  );
});

const skip =
  !(process.platform === "linux" && existsSync("/usr/bin/script")) && "needs util-linux's script";

/** Runs the REPL on a pseudo-terminal. Each step waits for a pattern, then types its keys. */
async function onTerminal(t, steps) {
  const folder = scratch(t, { "t.mjs": TOOLS });
  const command = [process.execPath, ...MAIN, "--tools", "t.mjs"]
    .map((word) => `'${word}'`)
    .join(" ");
  const env = envFor(folder, { NO_COLOR: "1", TERM: "xterm" });
  const terminal = launch(["-qec", command, "/dev/null"], {
    program: "script",
    cwd: folder.dir,
    env,
    input: null,
  });
  for (const [prompt, keys] of steps) {
    await terminal.waitFor(prompt);
    terminal.child.stdin.write(keys);
  }
  return terminal;
}

test("on a terminal, keys typed before a question do not answer it, and bare Enter is no", {
  skip,
}, async (t) => {
  const { code, out } = await onTerminal(t, [
    [/> /, "send\ry\r"],
    [/reason: /, "\r"],
    [/rejected by.*> /s, "send\r"],
    [/rejected by.*reason: /s, "y\r"],
    [/sent.*> /s, "exit\r"],
  ]);
  assert.equal(code, 0);
  assert.doesNotMatch(out, /\[\d+m/);
});

test("a slash command typed at a question is a command", { skip }, async (t) => {
  const { out } = await onTerminal(t, [
    [/> /, "send\r"],
    [/reason: /, "/usage\r"],
    [/0 turns.*reason: /s, "/undo\r"],
    [/Answer the question first.*reason: /s, "/aprove\r"],
    [/Did you mean "approve".*reason: /s, "/approve 7\r"],
    [/about call 1.*reason: /s, "/approve\r"],
    [/sent.*> /s, "send\r"],
    [/sent.*reason: /s, "/reject too late\r"],
    [/rejected by.*> /s, "exit\r"],
  ]);
  assert.deepEqual(out.match(/rejected by \w+: .*\w/g).length, 1);
  assert.match(out, /rejected by \w+: too late/);
});

test("explain of a bare command line shows the call to type", async (t) => {
  const { out } = await bridle(scratch(t), ["explain", "git push"]);
  assert.match(out, /no tool "git".*\n {4}run_command \{"command":"git push"\}\n$/s);
});

test("a command may start with the key that a Chinese input method gives for a slash", async (t) => {
  const { out } = await bridle(scratch(t), [], { input: "、mode plan\n／ｍｏｄｅ\n" });
  assert.equal(out.match(/plan/g).length, 2, out);
});

test("after --continue with no model, a sentence is told how to name the last one", async (t) => {
  const [folder, server] = [scratch(t), await serve(t, [says("Hi.")])];
  await bridle(folder, ["--model", "vllm/x", "--base-url", server.url, "-p", "Hello"]);
  const { out, err } = await bridle(folder, ["--continue"], { input: "go on\n请继续\necoh\n" });
  assert.equal(err.match(/\/model vllm\/x/g).length, 3, err);
  assert.equal((out + err).match(/There is no tool/g).length, 1);
});
