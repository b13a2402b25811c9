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
import { tighterSandbox } from "../../src/platform/sandbox-setting.ts";
import { bridle } from "../support/cli.ts";
import { scratch, useHome } from "../support/folder.ts";
import { bridleAsOwner } from "../support/owner.ts";

// The sandbox hides all of /tmp, and would pass some of these tests for that reason alone.
process.env.TMPDIR = "/var/tmp";
const real = { skip: process.env.REQUIRE_SANDBOX ? false : (sandboxProblem() ?? false) };

function open(t, files = {}, settings = {}, sandbox = true, binsIn = () => []) {
  const folder = scratch(t, files);
  useHome(t, folder.home);
  const env = { ...process.env, PATH: [...binsIn(folder.home), process.env.PATH].join(":") };
  const tools = builtinTools({
    workspace: folder.dir,
    env,
    sandbox,
    backups: () => folder.path("../backups"),
  });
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

test("what the rules deny is hidden, in the workspace and outside it", real, async (t) => {
  const secrets = [".env", "a/b/k.pem", "vault/x", "../home/.codex/auth.json", "../far/d/x.key"];
  const files = Object.fromEntries(secrets.map((name) => [name, "canary"]));
  const permissions = { paths: { deny: ["*.pem", "vault", "../far/**/*.key"] } };
  const { run, assertOnly } = open(t, { ...files, "z.txt": "canary" }, { permissions });
  const { status, output } = await run("grep -r canary . ../home ../far");
  assert.deepEqual([status, output.match(/.*canary/g)], ["failed", ["./z.txt:canary"]]);
  assert.match(output, /\.env: Permission denied.*sandbox.*withholds \.env, a\/b\/k\.pem, vault/s);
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

test("a command has no capabilities, and a /tmp that lasts", real, async (t) => {
  const { run, assertOnly, harness } = open(t);
  assert.match((await run("touch /tmp/left; grep CapEff /proc/self/status")).output, /\t0+\n/);
  await assertOnly(["test -e /tmp/left"], ["test -w /proc/sys/kernel/hostname"]);
  const { output } = await harness.call("run_command", { command: "echo x > /dev/stderr" });
  assert.equal(output, "x\n");
});

test(
  "the home folder is private, but for toolchains, caches and Git's settings",
  real,
  async (t) => {
    const hidden = [
      ".bash_history",
      "other/a",
      "proj/notes",
      ".local/share/history",
      ".cargo/credentials",
    ];
    const seen = [
      ".nvm/v/lib/a",
      ".cargo/registry/a",
      ".gitconfig",
      "data/a",
      "dotfiles/git/ignore",
    ];
    const { assertOnly, home, put } = open(t, {}, {}, { readable: ["~/data"] }, (home) =>
      [".nvm/v/bin", ".cargo/bin", "proj/bin", ".local/bin"].map((bin) => `${home}/${bin}`),
    );
    for (const name of [
      ...hidden,
      ...seen,
      "data/.env",
      "proj/bin/a",
      ".cargo/bin/a",
      ".local/bin/a",
    ]) {
      put(`${home}/${name}`, "");
    }
    put(`${home}/.config/git`, "-> ../dotfiles/git");
    const reads = (names) => names.map((name) => `cat ~/${name}`);
    await assertOnly(
      [...reads([...seen, "proj/bin/a", ".config/git/ignore"]), "touch ~/.cache/mine"],
      [...reads([...hidden, "data/.env"]), "touch ~/new", "touch ~/.cargo/registry/new"],
    );
    await assertOnly(["cat ~/.cache/mine"], []);
    assert.equal(fs.existsSync(`${home}/.cache`), false);
  },
);

test("a link that a command leaves on PATH opens nothing in the home folder", real, async (t) => {
  const { assertOnly, home, put, path } = open(t, { "cli.js": "" }, {}, true, (home) => [
    `${home}/../project/node_modules/.bin`,
    `${home}/../project/.venv/bin`,
    `${home}/bin`,
  ]);
  const hidden = [".bash_history", "mail/a", "other/a", "backup.sh", "diary"];
  for (const name of hidden) put(`${home}/${name}`, "");
  fs.chmodSync(`${home}/backup.sh`, 0o755);
  put(`${home}/bin/linked`, `-> ${path("cli.js")}`);
  const links = [
    "mkdir -p node_modules/.bin .venv",
    "ln -s ~/.bash_history ~/mail ~/backup.sh node_modules/.bin",
    "ln -s ~/other .venv/bin",
    "ln -sf ~/diary cli.js",
  ];
  await assertOnly(links, []);
  await assertOnly(
    ["ls ~/bin"],
    hidden.map((name) => `cat ~/${name}`),
  );
});

test("a toolchain on PATH is found in /tmp too, and its neighbours are not", real, async (t) => {
  const base = fs.mkdtempSync("/tmp/bridle-");
  t.after(() => fs.rmSync(base, { recursive: true }));
  const { assertOnly, put } = open(t, {}, {}, true, () => [`${base}/venv/bin`, "/tmp"]);
  fs.chmodSync(put(`${base}/venv/bin/mine`, `#!/bin/sh\ncat ${base}/venv/lib/a\n`), 0o755);
  for (const name of ["venv/lib/a", "notes"]) put(`${base}/${name}`, "");
  await assertOnly(["mine", "touch /tmp/a"], [`cat ${base}/notes`, `touch ${base}/venv/new`]);
  await assertOnly(["mine", "cat /tmp/a"], []);
});

test("Git shows no change in a withheld file, and its hooks are frozen", real, async (t) => {
  const files = { ".env.test": "A=1\n", "vault/a": "a\n", b: "b\n", ".husky/pre-commit": "" };
  const { dir, run, put, harness, assertOnly } = open(t, files, {
    permissions: { paths: { deny: ["vault"] } },
  });
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=A", "-c", "user.email=a@shop.example", ...args], {
      cwd: dir,
    });
  for (const args of [
    ["init", "-q"],
    ["add", "."],
    ["commit", "-qm", "a"],
  ])
    git(...args);
  git("config", "core.hooksPath", ".husky/_");
  put("b", "changed\n");
  const notices = [];
  harness.on("notice", ({ text }) => notices.push(text));
  const index = fs.readFileSync(`${dir}/.git/index`);
  assert.equal(
    (await run("git status --short 2>/dev/null; git diff --name-only")).output,
    " M b\nb\n",
  );
  await assertOnly([], ["echo >> .husky/pre-commit"]);
  assert.deepEqual(fs.readFileSync(`${dir}/.git/index`), index);
  assert.equal(notices.length, 1);
  assert.match(notices[0], /cannot read \.env\.test, vault/);
});

test("a virtualenv named .env is no secret, and a command may name a real one", real, async (t) => {
  const { harness } = open(t, {
    ".env/pyvenv.cfg": "",
    ".env/bin/activate": "A=1",
    "api/.env": "",
  });
  const code = async (command) => (await harness.call("run_command", { command })).code;
  assert.equal(await code(". .env/bin/activate; test -f api/.env"), undefined);
  assert.deepEqual(
    [await code("cat api/.env"), await code("rm api/.env")],
    ["exit_code", "denied"],
  );
  assert.equal((await harness.call("read_file", { path: ".env/bin/activate" })).output, "A=1");
});

test("a loader of env files passes over a withheld one, and reading it fails", real, async (t) => {
  const { assertOnly, harness, get } = open(t, { "api/.env": "A=canary", "api/.env.test": "" });
  await assertOnly(
    ["test -e api/.env"],
    ["test -f api/.env", "test -f api/.env.test", "cat api/.env", "echo > api/.env", "cp -r api b"],
  );
  assert.equal(get("b/.env"), undefined);
  const command = "echo process.env; test -f api/.e?v || echo passed over";
  assert.match((await harness.call("run_command", { command })).output, /passed over/);
});

const SHUTTING = `mkdir -p ro shut/in blind; touch ro/.envrc shut/in/.envrc blind/.envrc
  chmod 555 ro; chmod 0 shut/in shut; chmod 444 blind`;

test("a folder that a command shuts stays, but for its protected paths", real, async (t) => {
  const folder = scratch(t, {
    "../s.json": { sandbox: true },
    "make.sh": `rm links/.envrc; chmod 555 links; ${SHUTTING}`,
    "shut/work": "mine",
    "links/.envrc": "-> ../make.sh",
  });
  const input = 'run_command {"command":"sh make.sh"}';
  const { endings } = await bridleAsOwner(folder, ["--json", "--config", "../s.json"], { input });
  const modes = ["ro", "shut", "shut/in", "blind", "links"].map((name) => {
    const { mode } = fs.statSync(folder.path(name));
    fs.chmodSync(folder.path(name), 0o700);
    return mode & 0o777;
  });
  assert.deepEqual([endings(), modes], [["protected"], [0o555, 0, 0, 0o444, 0o555]]);
  assert.equal(
    fs.readdirSync(folder.dir, { recursive: true }).sort().join(),
    "blind,links,links/.envrc,make.sh,ro,shut,shut/in,shut/work",
  );
});

test("after a kill, a shut folder does not keep a protected path", real, async (t) => {
  const script = `${SHUTTING}; touch begun; sleep 100`;
  const folder = scratch(t, { "../s.json": { sandbox: true }, "make.sh": script });
  const input = 'run_command {"command":"sh make.sh"}';
  const running = bridleAsOwner(folder, ["--json", "--config", "../s.json"], { input });
  await until(() => folder.get("begun") === "");
  running.child.kill("SIGKILL");
  const isClear = (name) =>
    fs.existsSync(`${folder.path(name)}/.`) && !fs.existsSync(folder.path(`${name}/.envrc`));
  await until(() => ["ro", "shut/in", "blind"].every(isClear));
  fs.chmodSync(folder.path("shut"), 0o700);
});

test("a protected path that a command makes is moved away, at any depth", real, async (t) => {
  const permissions = { paths: { readOnly: ["doc/fixed"], deny: ["*.pem"] } };
  const { run, path, get } = open(t, { "doc/a": "", rc: "", ".envrc": "-> rc" }, { permissions });
  assert.equal((await run("ls -A")).output, ".envrc\ndoc\nrc\n");
  const made = [
    ".mcp.json",
    "doc/fixed",
    "doc/k.pem",
    "doc/.env",
    "doc/.git/hooks/x",
    "doc/.envrc",
  ];
  const lines = made.map((name) => `mkdir -p "$(dirname ${name})"; echo made > ${name}`);
  const { status, output } = await run(
    `${lines.join("\n")}\nln -s doc .claude; ln -sf doc/a .envrc; touch doc/b`,
  );
  assert.equal(status, "failed");
  assert.deepEqual(fs.readdirSync(path("."), { recursive: true }).sort(), [
    ".envrc",
    "doc",
    "doc/a",
    "doc/b",
    "rc",
  ]);
  assert.equal(fs.readlinkSync(path(".envrc")), "rc");
  assert.equal(get(`${/now in (.*)\.\]/.exec(output)[1]}${path(".mcp.json")}`), "made\n");
});

test("that also holds when Bridle is killed, and what was there before stays", real, async (t) => {
  const script = "mkdir -p a/.git; touch .mcp.json a/.envrc begun; sleep 100";
  const folder = scratch(t, {
    "../s.json": { sandbox: true },
    "make.sh": script,
    "old/.git/HEAD": "",
  });
  const input = 'run_command {"command":"sh make.sh"}';
  const running = bridle(folder, ["--json", "--config", "../s.json"], { input });
  await until(() => folder.get("begun") === "");
  running.child.kill("SIGKILL");
  const names = () => fs.readdirSync(folder.dir, { recursive: true }).sort().join();
  await until(() => names() === "a,begun,make.sh,old,old/.git,old/.git/HEAD");
});

test("a command that is stopped gets SIGTERM first", real, async (t) => {
  const { harness, get } = open(t);
  const stop = new AbortController();
  const command = "trap 'echo tidy > done; exit' TERM; touch begun; sleep 100 & wait";
  const calling = harness.call("run_command", { command }, { signal: stop.signal });
  await until(() => get("begun") === "");
  stop.abort();
  await calling;
  await until(() => get("done") === "tidy\n");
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
    const options = { input: ['run_command {"command": "echo > ran"}', "/approve"], env: { PATH } };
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

test("a setting without trust may turn the sandbox on or narrow it, and no more", () => {
  const wide = { network: true, unconfined: ["a", "b"], readable: ["~/a"] };
  for (const narrow of [true, { network: true }, { unconfined: ["b"] }, { readable: ["~/a"] }]) {
    assert.deepEqual(
      [tighterSandbox(narrow, wide), tighterSandbox(wide, narrow)],
      [narrow, undefined],
    );
  }
  assert.equal(tighterSandbox(false, true), undefined);
  assert.deepEqual(tighterSandbox({ unconfined: ["a"] }, false), { unconfined: undefined });
});

test(
  "without trust, and from a subfolder, a command is asked about and confined",
  real,
  async (t) => {
    const files = {
      ".bridle/settings.json": { sandbox: true },
      ".git/HEAD": "",
      "sub/a": "",
      ".env": "A=canary",
    };
    const folder = scratch(t, {
      ...files,
      "try.sh": `touch "$HOME/made"; cat "$(dirname "$0")/.env"`,
    });
    for (const cwd of [folder.dir, folder.path("sub")]) {
      const input = [`run_command {"command": "sh ${folder.path("try.sh")}"}`, "/approve"];
      const { all } = await bridle(folder, ["--json"], { input, cwd });
      assert.equal(all("approval_requested").length, 1);
      assert.match(all("call_finished")[0].output, /Read-only.*Permission denied/s);
    }
  },
);

test("from a subfolder, the trust and the withheld files above it count", real, async (t) => {
  const folder = scratch(t, {
    ".bridle/settings.json": { sandbox: true },
    ".mcp.json": { mcpServers: {} },
    ".git/HEAD": "",
    ".env": "A=canary",
    "sub/try.sh": "cat ../.env",
  });
  const options = { input: 'run_command {"command": "sh try.sh"}', cwd: folder.path("sub") };
  assert.equal((await bridle(folder, ["trust"])).code, 0);
  const { all } = await bridle(folder, ["--json"], options);
  assert.equal(all("approval_requested").length, 0);
  assert.match(all("call_finished")[0].output, /withholds \.\.\/\.env\..*"sandbox\.readable"/);

  folder.put(".bridle/settings.json", { sandbox: {} });
  assert.equal((await bridle(folder, ["--json"], options)).all("approval_requested").length, 1);
});
