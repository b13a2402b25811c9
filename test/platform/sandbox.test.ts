import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:net";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { builtinTools, createHarness } from "../../src/index.ts";
import { programIn } from "../../src/platform/programs.ts";
import { sandboxProblem } from "../../src/platform/sandbox.ts";
import { isNarrower } from "../../src/platform/sandbox-setting.ts";
import { bridle } from "../support/cli.ts";
import { scratch, useHome } from "../support/folder.ts";

// The sandbox hides all of /tmp, and would pass some of these tests for that reason alone.
process.env.TMPDIR = "/var/tmp";
const real = { skip: process.env.REQUIRE_SANDBOX ? false : (sandboxProblem() ?? false) };

function open(t, files = {}, settings = {}, sandbox = true) {
  const folder = scratch(t, files);
  useHome(t, folder.home);
  const tools = builtinTools({ workspace: folder.dir, sandbox });
  const harness = createHarness({ workspace: folder.dir, tools, settings });
  let count = 0;
  // The chain cannot see into a script, so only the mounts stop what is in it.
  function run(script) {
    const command = `sh ${folder.put(`../script${count++}`, script)}`;
    return harness.call("run_command", { command });
  }
  /** Gives those of the lines that succeed. */
  async function working(lines) {
    const script = lines.map((line, index) => `(${line}) >/dev/null 2>&1 && echo ${index}\n`);
    const { status, output } = await run(`${script.join("")}true`);
    assert.equal(status, "ok", output);
    return (output.match(/\d+/g) ?? []).map((index) => lines[index]);
  }
  const assertOnly = async (yes, no) => assert.deepEqual(await working([...no, ...yes]), yes);
  return { ...folder, harness, run, assertOnly, names: () => fs.readdirSync(folder.dir).sort() };
}

async function until(isTrue) {
  for (let tries = 0; !isTrue(); tries++) {
    assert.ok(tries < 1_500, `never true: ${isTrue}`);
    await sleep(20);
  }
}
const waitFor = (name) => `until [ -e ${name} ]; do sleep 0.02; done`;

test("what the rules deny is hidden, in the workspace and outside it", real, async (t) => {
  const secrets = [".env", "a/b/k.pem", "vault/x", "../home/.codex/auth.json", "../far/d/x.key"];
  const files = Object.fromEntries(secrets.map((name) => [name, "canary"]));
  const permissions = { paths: { deny: ["*.pem", "vault", "../far/**/*.key"] } };
  const { run, assertOnly } = open(t, { ...files, "z.txt": "canary" }, { permissions });
  const { status, output } = await run("grep -r canary . ../home ../far");
  assert.deepEqual([status, output], ["ok", "./z.txt:canary\n"]);
  await assertOnly(["touch a/b/new"], ["echo > .env", "touch vault/y", "mv a c", "ln .env copy"]);
});

test("a folder that cannot be listed is hidden", real, async (t) => {
  const { assertOnly, path } = open(t, { "shut/.env": "canary" });
  fs.chmodSync(path("shut"), 0);
  await assertOnly(["true"], ["chmod 700 shut; grep canary shut/.env"]);
  fs.chmodSync(path("shut"), 0o700);
});

test("a command writes where a tool may, under the role's rules too", real, async (t) => {
  const files = { "src/gen/a": "", "src/b": "", "doc/c": "", "../lib/d": "", "../other/e": "" };
  const permissions = { paths: { readOnly: ["src/gen"], roots: ["../lib"] } };
  await open(t, { ...files, ".git": "gitdir: ../main" }, { permissions }).assertOnly(
    ["touch new", "touch ../lib/d", "cat ../other/e", "touch /tmp/x", "mktemp"],
    ["touch src/gen/a", "mv src old", "touch ../other/e", "touch ~/x", "rm .git", "echo > .git"],
  );
  const roles = { coder: { permissions: { paths: { writable: ["src"] } } } };
  await open(t, files, { permissions, roles, role: "coder" }).assertOnly(
    ["touch src/new"],
    ["touch new", "touch doc/c", "touch src/gen/a", "touch ../lib/d"],
  );
  for (const settings of [{ mode: "plan" }, { role: "reviewer" }]) {
    await open(t, files, settings).assertOnly(["cat src/b"], ["touch src/b", "touch new"]);
  }
});

test("a command has no capabilities, and a /tmp of its own", real, async (t) => {
  const { run, assertOnly } = open(t);
  assert.match((await run("touch /tmp/left; grep CapEff /proc/self/status")).output, /\t0+\n/);
  await assertOnly(["test -d /tmp"], ["test -e /tmp/left"]);
});

test("a missing protected path cannot be created, and leaves no litter", real, async (t) => {
  const permissions = { paths: { readOnly: ["doc/fixed"] } };
  const { assertOnly, names, path } = open(t, { "doc/a": "" }, { permissions });
  await assertOnly(
    ["touch doc/b"],
    [
      ...["echo > .mcp.json", "rmdir .envrc", "mkdir -p .git/hooks", "echo > doc/fixed"],
      ...[".bridle", ".claude"].map((name) => `mkdir -p ${name}; echo > ${name}/settings.json`),
    ],
  );
  assert.deepEqual([names(), fs.readdirSync(path("doc"))], [["doc"], ["a", "b"]]);
});

test("a command stays confined when one that overlaps it ends", real, async (t) => {
  const { run, put, get, names } = open(t);
  const first = run(`touch 1; ${waitFor("2")}`);
  await until(() => get("1") === "");
  const second = run(`touch 2; ${waitFor("3")}; mkdir -p .claude; echo > .claude/settings.json`);
  assert.equal((await first).status, "ok");
  put("3", "");
  assert.match((await second).output, /Read-only file system/);
  await until(() => names().join() === "1,2,3");
});

test("trust holds while a command runs, and a kill leaves no litter", real, async (t) => {
  const folder = scratch(t, { ".bridle/settings.json": { sandbox: true } });
  await bridle(folder, ["trust"]);
  const call = (command) => `run_command ${JSON.stringify({ command })}`;
  const running = bridle(folder, ["--json"], { input: call("touch begun; sleep 100") });
  await until(() => folder.get("begun") === "");
  assert.ok(fs.existsSync(folder.path(".mcp.json")));
  assert.deepEqual((await bridle(folder, ["--json"], { input: call("true") })).endings(), ["ok"]);
  running.child.kill("SIGKILL");
  await until(() => fs.readdirSync(folder.dir).sort().join() === ".bridle,begun");
});

test("only the setting opens the network, and a socket file stays closed", real, async (t) => {
  const [closed, opened] = [open(t, {}, {}), open(t, {}, {}, { network: true })];
  const socket = closed.path("../socket");
  const servers = [{ host: "127.0.0.1", port: 0 }, { path: socket }].map((where) =>
    createServer((client) => client.end()).listen(where),
  );
  t.after(() => servers.map((server) => server.close()));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const [byPort, byFile] = [`${servers[0].address().port}, "127.0.0.1"`, `"${socket}"`].map(
    (where) => `${process.execPath} -e 'net.connect(${where})'`,
  );
  await closed.assertOnly([`${process.execPath} -e 1`], [byPort, byFile]);
  await opened.assertOnly([byPort], [byFile]);
  assert.match((await closed.run(byPort)).output, /"unconfined": true/);
});

test("a failure that the sandbox explains names the way out, which works", real, async (t) => {
  const { dir, harness, run } = open(t, { a: "" }, {}, { unconfined: ["git add *"] });
  execFileSync("git", ["init", "-q", dir]);
  const add = (more) => harness.call("run_command", { command: "git add a", ...more });
  assert.match((await add()).output, /"unconfined": true/);
  assert.equal((await add({ unconfined: true })).status, "ok");
  assert.equal((await run("echo no; exit 3")).output, "no\n[Exit code 3.]");
});

test("a bwrap that a command could have written is not used", real, async (t) => {
  const files = { "bin/bwrap": "#!/bin/sh\necho planted\n", "../s.json": { sandbox: true } };
  const folder = scratch(t, files);
  fs.chmodSync(folder.path("bin/bwrap"), 0o755);
  const { all } = await bridle(folder, ["--json", "--config", "../s.json"], {
    input: 'run_command {"command": "echo mine"}',
    env: { PATH: `bin:${folder.path("bin")}:${process.env.PATH}` },
  });
  assert.equal(all("call_finished")[0].output, "mine\n");
});

test(
  "a path that vanishes just before it is mounted does not stop the command",
  real,
  async (t) => {
    const bwrap = programIn(process.env.PATH, "bwrap");
    const folder = scratch(t, {
      "../bin/bwrap": `#!/bin/sh\ncase "$*" in *--chdir*) rm -f gen/a.ro;; esac\nexec ${bwrap} "$@"\n`,
      "gen/a.ro": "",
      "../s.json": { sandbox: true, permissions: { paths: { readOnly: ["*.ro"] } } },
    });
    fs.chmodSync(folder.path("../bin/bwrap"), 0o755);
    await bridle(folder, ["--json", "--config", "../s.json"], {
      input: 'run_command {"command": "echo once >> log"}',
      env: { PATH: `${folder.path("../bin")}:${process.env.PATH}` },
    });
    assert.deepEqual([folder.get("gen/a.ro"), folder.get("log")], [undefined, "once\n"]);
  },
);

test("rules that need too many mounts stop the command", real, async (t) => {
  const files = Object.fromEntries(Array.from({ length: 2_001 }, (_, n) => [`${n}.pem`, ""]));
  const { run, names } = open(t, files, { permissions: { paths: { deny: ["*.pem"] } } });
  assert.match((await run("touch ran")).output, /did not run.*Name folders/);
  assert.equal(names().length, 2_001);
});

test("if bubblewrap is missing or broken, the command does not run", async (t) => {
  const files = { "../bin/bwrap": "#!/bin/sh\nexit 1\n", "../s.json": { sandbox: true } };
  const folder = scratch(t, files);
  fs.chmodSync(folder.path("../bin/bwrap"), 0o755);
  for (const PATH of [folder.home, `${folder.path("../bin")}:${process.env.PATH}`]) {
    const options = { input: 'run_command {"command": "echo > ran"}', env: { PATH } };
    const { all } = await bridle(folder, ["--json", "--config", "../s.json"], options);
    assert.match(all("call_finished")[0].output, /did not run.*bubblewrap.*"sandbox": false/);
    assert.deepEqual(fs.readdirSync(folder.dir), []);
  }
});

test("on macOS the sandbox is said to be missing", (t) => {
  const { platform } = process;
  t.after(() => Object.defineProperty(process, "platform", { value: platform }));
  Object.defineProperty(process, "platform", { value: "darwin" });
  assert.match(sandboxProblem(), /no sandbox for macOS/);
});

test("unconfined is an argument only with a sandbox, and a malformed setting throws", () => {
  const has = (sandbox) => "unconfined" in builtinTools({ sandbox }).at(-1).inputSchema.properties;
  assert.deepEqual([undefined, false, true, {}].map(has), [false, false, true, true]);
  for (const bad of ["yes", null, { network: "false" }, { netwrok: true }]) {
    assert.throws(() => has(bad), /sandbox: /);
  }
});

test("an untrusted workspace may narrow the sandbox, and not turn it on or off", async (t) => {
  const wide = { network: true, unconfined: ["a", "b"] };
  for (const narrow of [true, { network: true }, { unconfined: ["b"] }]) {
    assert.deepEqual([isNarrower(narrow, wide), isNarrower(wide, narrow)], [true, false]);
  }
  assert.equal(isNarrower(false, true), false);
  const folder = scratch(t, { ".bridle/settings.json": { sandbox: true } });
  const { all } = await bridle(folder, ["--json"], { input: 'run_command {"command": "true"}' });
  assert.equal(all("approval_requested").length, 1);
});
