import assert from "node:assert/strict";
import { test } from "node:test";
import { memory } from "../../src/extensions/memory/index.ts";
import { readSkill } from "../../src/extensions/skills/folder.ts";
import { splitFrontMatter } from "../../src/platform/front-matter.ts";
import { localPlaces } from "../../src/platform/places.ts";
import { bridle } from "../support/cli.ts";
import { scratch } from "../support/folder.ts";
import { says, serve } from "../support/server.ts";

test("front matter is read as people write it", () => {
  const rows = {
    "Use when: asked": "Use when: asked",
    "'it''s'": "it's",
    '"a\\"b" # c': 'a"b',
    ">-\n  a\n  b": "a b",
    "|\n  a: 1\n  b": "a: 1\nb",
    "a\n  b": "a b",
    "True #only by hand": "True",
    "2026-01-05\t# checked": "2026-01-05",
    "Fixes bug #12 again": "Fixes bug #12 again",
  };
  for (const [written, meant] of Object.entries(rows)) {
    assert.equal(
      splitFrontMatter(`---\nd: ${written}\nmetadata:\n  d: no\n---\nbody`).fields.get("d"),
      meant,
    );
  }
});

const skill = (description, more = "") =>
  `\uFEFF---\r\ndescription: ${description}\r\n${more}---\r\nThe body.`;

test("descriptions go in the prompt, the rest loads on demand, and nothing is granted", async (t) => {
  const folder = scratch(t, {
    "../home/.claude/skills/pdf/SKILL.md": skill("The user's"),
    "../home/.claude/skills/mine/SKILL.md": skill("x".repeat(2000)),
    ".agents/skills/pdf/SKILL.md": skill("For PDFs", "allowed-tools: run_command\n"),
    ".agents/skills/pdf/notes/a.md": "More.",
    ".agents/skills/pdf/out.md": "-> ../../../elsewhere.md",
    ".agents/skills/bare/SKILL.md": "No front matter.",
    "elsewhere.md": "",
  });
  const server = await serve(t, [says("ok")]);
  const load = (name, file) => `load_skill ${JSON.stringify({ name, file })}`;
  const input = [
    load("pdf"),
    load("pdf", "notes/a.md"),
    load("mine"),
    load("pdf", "out.md"),
    load("mine", "../pdf/SKILL.md"),
    'run_command {"command":"true"}',
    "/pdf now",
  ];
  const { all, endings, err } = await bridle(
    folder,
    ["--json", "--model", "vllm/x", "--base-url", server.url],
    { input },
  );
  assert.deepEqual(endings(), ["ok", "ok", "ok", "unreadable", "unreadable", "not_run"]);
  assert.match(all("call_finished")[0].output, /^The body\.\n.*notes\/a\.md/s);
  const [system, prompt] = server.requests[0].body.messages;
  assert.match(system.content, /- mine: x{1024}\n- pdf: For PDFs$/);
  assert.match(prompt.content, /^The body\..*notes\/a\.md.*\n\nnow$/s);
  assert.match(err, /bare is left out/);
});

test("memory outlasts a session, within a bounded index, and can be forgotten", async (t) => {
  const [folder, server] = [scratch(t, { c: { memory: true } }), await serve(t, [says("ok")])];
  const note = (name, text = `${"long ".repeat(50)}\nDetail.`) =>
    `remember ${JSON.stringify({ name, text })}`;
  const notes = [
    ...Array.from({ length: 40 }, (_, n) => note(`n${n}`)),
    note("../x"),
    note("big", "x".repeat(8001)),
  ];
  const first = await bridle(folder, ["--json", "--config", "c"], { input: notes });
  assert.deepEqual(first.endings().slice(-3), ["ok", "invalid_arguments", "invalid_arguments"]);
  const input = ["hi", "/memory n3", "/memory forget n3", 'recall {"name":"n3"}'];
  const { out } = await bridle(
    folder,
    ["--config", "c", "--model", "vllm/x", "--base-url", server.url],
    { input },
  );
  assert.match(server.requests[0].body.messages[0].content, /- n39: long.*There are 9 more/s);
  assert.match(out, /Detail\.\nForgot "n3".*no note "n3"/s);
});

test("a note that is a broken symlink does not stop the others from loading", (t) => {
  const { dir } = scratch(t, { "kept.md": "Tabs.\n", "gone.md": "-> nowhere" });
  assert.match(memory(dir).prompt, /- kept: Tabs\.\n- gone: \(unreadable\)/);
});

test("the descriptions of many skills share 16,000 characters", async (t) => {
  const files = Array.from({ length: 20 }, (_, n) => [
    `.agents/skills/s${n}/SKILL.md`,
    skill("x".repeat(1000)),
  ]);
  const server = await serve(t, [says("ok")]);
  await bridle(scratch(t, Object.fromEntries(files)), [
    "-p",
    "hi",
    "--model",
    "vllm/x",
    "--base-url",
    server.url,
  ]);
  assert.equal(server.requests[0].body.messages[0].content.match(/: x{800}$/gm).length, 20);
});

test("a long skill with many files loads whole", async (t) => {
  const files = Array.from({ length: 80 }, (_, n) => [`.agents/skills/big/f${n}.md`, ""]);
  const folder = scratch(t, {
    ".agents/skills/big/SKILL.md": skill("Big") + "rule ".repeat(18_000),
    ...Object.fromEntries(files),
  });
  const { all } = await bridle(folder, ["--json"], { input: ['load_skill {"name":"big"}'] });
  const [{ output }] = all("call_finished");
  assert.deepEqual(
    [output.match(/rule\b/g).length, output.match(/f\d+\.md/g).length],
    [18_000, 80],
  );
});

test("only a clear false shows a skill to the model, and an unclear switch gets a notice", (t) => {
  for (const [written, ...expected] of [
    ["TRUE # by hand", false, 0],
    ["False", true, 0],
    ["nope", false, 1],
  ]) {
    const text = `---\ndescription: d\ndisable-model-invocation: ${written}\n---\n`;
    const { dir, home, path } = scratch(t, { "deploy/SKILL.md": text });
    const notices = [];
    const notify = (notice) => notices.push(notice);
    const host = { places: localPlaces(dir), home, mayRead: () => true, notify };
    assert.deepEqual([readSkill(path("deploy"), host).isForModel, notices.length], expected);
  }
});
