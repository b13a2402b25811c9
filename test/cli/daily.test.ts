import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { bridle, envFor, jsonLines, launch, MAIN } from "../support/cli.ts";
import { scratch } from "../support/folder.ts";
import { calls } from "../support/harness.ts";
import { says, serve } from "../support/server.ts";

const ANSWER = jsonLines([{ text: "Seen." }]);
const PROMPT = ["-p", "Go.", "--script", "s"];

test("a call that is typed wrongly is refused, with the way to type it", async (t) => {
  const input = ["help", "echo hello", "read_file 'a b.md'", "get_time 5", "echo｛“text”：“a”｝"];
  const { out, err } = await bridle(scratch(t), [], { input });
  assert.match(out, /\/clear/);
  assert.equal(out.match(/✗ \[gate\]/g).length, 4);
  assert.match(
    err,
    /echo {"text":"hello"}\n.*read_file {"path":"a b.md"}\n.*get_time\n.*input method/s,
  );
});

test("with a model, a word before a brace is a call only if it is nearly a tool", async (t) => {
  const input = ["try {this}", "ehco {}"];
  const { all, endings } = await bridle(scratch(t, { s: ANSWER }), ["--json", "--script", "s"], {
    input,
  });
  assert.deepEqual([all("run_started")[0].prompt, endings()], ["try {this}", ["unknown_tool"]]);
});

test("/mode holds for the next call, and /clear keeps it in a new session", async (t) => {
  const write = 'write_file {"path":"a","content":""}';
  const input = ["/output", "/mode plan", write, "/mode wild", "/clear", write];
  const { all, endings } = await bridle(scratch(t), ["--json"], { input });
  assert.deepEqual(endings(), ["denied", "denied"]);
  assert.equal(new Set(all("call_finished").map(({ session }) => session)).size, 2);
  assert.match(all("command_output")[0].text, /No call has a result/);
  assert.match(all("notice")[0].text, /The modes are/);
});

test("--continue names the session, its model and its last exchange", async (t) => {
  const folder = scratch(t, { s: ANSWER });
  await bridle(folder, [...PROMPT, "--session", "work"]);
  const { err } = await bridle(folder, ["--continue"]);
  assert.match(err, /session work, last with script.*You: Go\..*Model: Seen\..*No model is set/s);
});

test("piped text is attached to -p, and a silent pipe does not hang it", async (t) => {
  const folder = scratch(t, { s: ANSWER });
  const { all } = await bridle(folder, [...PROMPT, "--json"], { input: "line 1\nline 2\n" });
  assert.equal(all("run_started")[0].attachment, "line 1\nline 2");
  const silent = await bridle(folder, PROMPT, { input: null });
  assert.deepEqual([silent.out, silent.code], ["Seen.\n", 0]);
  assert.match(silent.err, /was silent/);
});

test("an answer that cannot be written is no success", {
  skip: !existsSync("/dev/full"),
}, async (t) => {
  const folder = scratch(t, { s: ANSWER });
  const args = ["-c", '"$@" > /dev/full', "sh", process.execPath, ...MAIN, ...PROMPT];
  const { code, err } = await launch(args, { program: "sh", cwd: folder.dir, env: envFor(folder) });
  assert.equal(code, 1);
  assert.match(err, /Standard output cannot be written/);
  const unread = bridle(folder, PROMPT);
  unread.child.stdout.destroy();
  assert.equal((await unread).code, 141);
});

test("a journal that cannot be written is no success", async (t) => {
  const folder = scratch(t, { s: jsonLines([{ text: "word ".repeat(5000) }]) });
  const args = [
    "-c",
    `trap '' XFSZ; ulimit -f 8; "$@"`,
    "sh",
    process.execPath,
    ...MAIN,
    ...PROMPT,
  ];
  const { code, err } = await launch(args, { program: "sh", cwd: folder.dir, env: envFor(folder) });
  assert.equal(code, 1);
  assert.match(err, /journal/);
});

test("a run ends although its standard error is closed", async (t) => {
  const folder = scratch(t, { s: jsonLines([calls(["get_time"])]) + ANSWER });
  const running = bridle(folder, PROMPT);
  running.child.stderr.destroy();
  const { out, code } = await running;
  assert.deepEqual([out, code], ["Seen.\n", 0]);
});

test("a command says so if its background job was ended", async (t) => {
  const input = ["sleep 60 & echo a", "sleep 0 & wait", "echo 'a & b' | cat"].map(
    (command) => `run_command ${JSON.stringify({ command })}`,
  );
  const { all } = await bridle(scratch(t), ["--json", "--mode", "auto"], { input });
  const said = all("call_finished").map(({ output }) => /background was ended/.test(output));
  assert.deepEqual(said, [true, false, false]);
});

test("instructions and skills are found from a subfolder, the nearest last", async (t) => {
  const skill = (text) => `---\nname: ship\ndescription: ${text}\n---\nBody.`;
  const folder = scratch(t, {
    ".git/HEAD": "",
    "AGENTS.md": "Root rule.",
    "CLAUDE.md": "Unread rule.",
    "a/CLAUDE.md": "Near rule.",
    ".bridle/skills/ship/SKILL.md": skill("Far skill."),
    "a/.agents/skills/ship/SKILL.md": skill("Near skill."),
    "a/.claude/skills/out": "-> ../../../..",
    "a/b/file": "",
  });
  const server = await serve(t, [says("Hello.")]);
  const args = ["-p", "Go.", "--model", "vllm/x", "--base-url", server.url];
  const { err } = await bridle(folder, args, { cwd: join(folder.dir, "a/b") });
  const system = server.requests[0].body.messages[0].content;
  assert.match(system, /Root rule\..*Near rule\./s);
  assert.match(system, /Near skill/);
  assert.doesNotMatch(system, /Unread rule|Far skill/);
  assert.match(err, /out leads outside/);
});
