import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { builtinTools, fileJournal } from "../../../src/index.ts";
import { sandboxProblem } from "../../../src/platform/sandbox.ts";
import { bridle } from "../../support/cli.ts";
import { scratch, useHome } from "../../support/folder.ts";
import { calls, setUp } from "../../support/harness.ts";
import { bridleAsOwner } from "../../support/owner.ts";

const real = { skip: process.env.REQUIRE_SANDBOX ? false : (sandboxProblem() ?? false) };

function open(t, files, { sandbox, ...options } = {}) {
  const folder = scratch(t, files);
  useHome(t, folder.home);
  const workspace = folder.dir;
  const tools = builtinTools({ workspace, sandbox, backups: () => folder.path("../backups") });
  const journal = fileJournal(folder.path("../sessions"));
  const made = setUp({ workspace, tools, journal, settings: { mode: "auto" }, ...options });
  t.after(() => made.harness.close());
  const session = made.harness.session();
  let count = 0;
  const sh = (script) =>
    session.call("run_command", { command: `sh ${folder.put(`../${count++}.sh`, script)}` });
  const git = (...args) => execFileSync("git", args, { cwd: workspace });
  return { ...folder, ...made, session, sh, git };
}

/** Every name, kind, mode and byte under a folder, but for Git's own. */
function treeOf(folder) {
  const names = fs.readdirSync(folder).filter((name) => name !== ".git");
  return names.map((name) => {
    const path = join(folder, name);
    const stats = fs.lstatSync(path);
    if (stats.isSymbolicLink()) return [name, fs.readlinkSync(path)];
    return [name, stats.mode, stats.isFile() ? fs.readFileSync(path, "hex") : treeOf(path)];
  });
}

const FILES = {
  "crlf.txt": "a\r\nb\n",
  "bin/run": Buffer.from([0, 255, 10]),
  'odd "name"\n\\é.txt': "odd",
  link: "-> crlf.txt",
  "nested/a": "inner",
  "kept.log": "tracked though ignored",
  ".gitignore": "*.log\n",
  ".gitattributes": "* text eol=crlf filter=upper\n",
};

for (const script of [
  "rm -rf bin crlf.txt odd* link nested/a kept.log empty",
  "sed -i s/a/x/ crlf.txt; chmod 644 bin/run; chmod 755 empty; ln -sf bin link; exit 3",
  "mv bin other; ln -s other bin; rm crlf.txt; mkdir -p crlf.txt/deep new; touch crlf.txt/deep/a",
]) {
  test(`undo gives back exact bytes, modes and symlinks after: ${script}`, async (t) => {
    const { dir, path, sh, git, session } = open(t, FILES);
    fs.mkdirSync(path("empty"), { mode: 0o700 });
    fs.chmodSync(path("bin/run"), 0o750);
    for (const args of [
      ["init", "-q"],
      ["add", "-f", "kept.log"],
      ["init", "-q", "nested"],
    ])
      git("-c", "core.safecrlf=false", ...args);
    git("config", "filter.upper.clean", "tr a-z A-Z");
    const before = treeOf(dir);
    await sh(script);
    assert.notDeepEqual(treeOf(dir), before);
    const { status, output } = await session.undo();
    assert.equal(status, "ok", output);
    assert.deepEqual(treeOf(dir), before);
  });
}

test("a file that has changed since is left, and the rest is put back", async (t) => {
  const { sh, put, get, session } = open(t, { a: "1", b: "1", c: "1" });
  await sh("echo 2 | tee a b new");
  for (const name of ["a", "c", "new"]) put(name, "mine");
  const { code, output } = await session.undo();
  assert.deepEqual(
    [code, ...["a", "b", "c", "new"].map(get)],
    ["changed", "mine", "1", "mine", "mine"],
  );
  assert.match(output, /not undone in a \(it has changed since\), new/);
});

test("undo never deletes what no checkpoint holds, and names it", async (t) => {
  const files = { ".gitignore": "*.db\ndeps\n", "a.db": "rows", "b.db": "rows", "deps/a": "dep" };
  const { sh, get, session } = open(t, files);
  await sh("mv a.db rows.txt; rm b.db .gitignore");
  const { output } = await session.undo();
  assert.deepEqual(["rows.txt", "deps/a", ".gitignore"].map(get), [
    "rows",
    "dep",
    files[".gitignore"],
  ]);
  assert.match(output, /stay as they are.*a\.db, b\.db, rows\.txt/);
});

test("a new folder that is not empty is said to stay, and keeps its mode", async (t) => {
  const { sh, path, session } = open(t, { ".gitignore": "*.db\n" });
  await sh("mkdir out; touch a out/a.db; chmod 555 out");
  const { status, output } = await session.undo();
  assert.deepEqual([status, fs.statSync(path("out")).mode & 0o777], ["ok", 0o555]);
  assert.match(
    output,
    /is undone in a\. These new folders stay, since they are not empty: out\/\./,
  );
  fs.chmodSync(path("out"), 0o755);
});

test("undo spells out a line break, and names a file whose name is not UTF-8", {
  skip: process.platform !== "linux",
}, async (t) => {
  const { sh, session } = open(t, { "\ufffd": "" });
  await sh("touch 'a\nb' \"$(printf 'bad\\377')\"");
  assert.match((await session.undo()).output, /undone in a\\nb\. These stay .*: bad\\xff\./);
});

test("undo works in folders that are read-only or shut", async (t) => {
  const folder = scratch(t, { "ro/a": "1", "shut/in/a": "1" });
  fs.chmodSync(folder.path("ro"), 0o555);
  const before = treeOf(folder.dir);
  const command = "chmod u+w ro; mv ro/a ro/b; rm shut/in/a; chmod 555 ro; chmod 0 shut";
  const input = [`run_command ${JSON.stringify({ command })}`, "/undo"];
  const { endings } = await bridleAsOwner(folder, ["--json", "--mode", "auto"], { input });
  assert.deepEqual([endings(), treeOf(folder.dir)], [["ok", "ok"], before]);
  fs.chmodSync(folder.path("ro"), 0o755);
});

test("a withheld file is not copied into the store", async (t) => {
  const { sh, path } = open(t, { ".env": "A=canary", a: "plain" });
  await sh("true");
  const args = [
    "--git-dir",
    path("../backups/checkpoints.git"),
    "cat-file",
    "--batch-all-objects",
    "--batch",
  ];
  assert.deepEqual(String(execFileSync("git", args)).match(/canary|plain/g), ["plain"]);
});

test(
  "undo passes over a confined command that changed nothing, and tells the model",
  real,
  async (t) => {
    const run = (command) => calls(["run_command", { command }]);
    const script = [run("rm a"), run("ls"), { text: "Done." }, { text: "Fine." }];
    const { session, get, requests, all } = open(t, { a: "1" }, { sandbox: true, script });
    await session.run("Go.");
    assert.deepEqual(
      all("changes_noted").map(({ paths }) => paths),
      [["a"], []],
    );
    await session.undo();
    assert.equal(get("a"), "1");
    await session.run("Again.");
    assert.match(requests.at(-1).messages.at(-2).text, /"rm a" is undone in a/);
  },
);

test("a confined command does not run unasked without its checkpoint", real, async (t) => {
  const { session, put, get } = open(t, { a: "1" }, { sandbox: true });
  put("../backups/checkpoints", "in the way");
  const call = () => session.call("run_command", { command: "rm a" });
  assert.deepEqual([(await call()).code, get("a")], ["no_checkpoint", "1"]);
  const { callId, output } = await call();
  assert.match(output, /waits for approval: the command could not be undone/);
  assert.equal((await session.approve(callId)).status, "ok");
});

test("after a kill, undo puts back what is missing and overwrites nothing", async (t) => {
  const folder = scratch(t, { a: "1", b: "1" });
  const args = ["--session", "s", "--mode", "auto"];
  const input = 'run_command {"command":"rm a; echo 2 > b; sleep 5"}';
  const running = bridle(folder, args, { input });
  while (folder.get("b") !== "2\n") await sleep(20);
  running.child.kill("SIGKILL");
  await running;
  const { out } = await bridle(folder, args, { input: "/undo" });
  assert.deepEqual(["a", "b"].map(folder.get), ["1", "2\n"]);
  assert.match(out, /stay as they are, since Bridle was stopped while it ran: b/);
});

test("the terminal says which files a command changed, and how to write source", async (t) => {
  const input = ['run_command {"command":"touch a b"}', 'run_command {"command":"source a"}'];
  const { out, err } = await bridle(scratch(t), ["--mode", "auto"], { input });
  assert.match(err, /± changed a, b\n/);
  // Where sh is bash, source works.
  if (/not found/.test(out)) assert.match(out, /Write "\. FILE"/);
});
