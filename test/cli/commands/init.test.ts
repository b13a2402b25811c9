import assert from "node:assert/strict";
import { test } from "node:test";
import { readJsonFile } from "../../../src/platform/json-file.ts";
import { sandboxProblem } from "../../../src/platform/sandbox.ts";
import { bridle } from "../../support/cli.ts";
import { scratch } from "../../support/folder.ts";
import { EVERYDAY, NEED_MORE, RUINOUS, TWINS } from "./working-day.ts";

const FILE = ".bridle/settings.json";
const PROJECT = { ".git/HEAD": "", "src/cart.js": "", "package.json": {} };
const sh = (command) => `run_command ${JSON.stringify({ command })}`;
const SPARED = ["!**/.git/**", "!**/node_modules/**", "!**/site-packages/**"];
const needsSandbox = { skip: sandboxProblem() };

async function initialised(t, files = PROJECT) {
  const folder = scratch(t, files);
  const said = await bridle(folder, ["init"]);
  assert.equal(said.code, 0, said.err);
  await bridle(folder, ["trust"]);
  return { ...folder, said: said.out, settings: readJsonFile(folder.path(FILE), {}) };
}

/** Those of `commands` that would run with no question. */
async function unasked(folder, commands, settings) {
  folder.put("../given.json", settings);
  const input = commands.map((command) => `/explain ${sh(command)}`);
  const result = await bridle(folder, ["--json", "--config", "../given.json"], { input });
  const verdicts = result.all("explained").map(({ verdict }) => verdict);
  assert.deepEqual([verdicts.length, result.err], [commands.length, ""]);
  return commands.filter((_, index) => verdicts[index] === "allow");
}
const without = (all, some) => all.filter((each) => !some.includes(each));

test("with the sandbox, at most 6 of 60 everyday commands are stopped", needsSandbox, async (t) => {
  const folder = await initialised(t);
  const run = await unasked(folder, EVERYDAY, {});
  t.diagnostic(`stopped: ${without(EVERYDAY, run).join("; ")}`);
  t.diagnostic(`must leave the sandbox: ${run.filter((each) => NEED_MORE.test(each)).join("; ")}`);
  assert.equal(new Set(EVERYDAY).size, 60);
  assert.ok(EVERYDAY.length - run.length <= 6);
  assert.deepEqual(await unasked(folder, TWINS, {}), []);
  assert.deepEqual(await unasked(folder, RUINOUS, {}), RUINOUS.slice(-3));
});

test("without the sandbox, plain reads run, and no twin or ruinous program does", async (t) => {
  const folder = await initialised(t);
  const run = await unasked(folder, EVERYDAY, { sandbox: false });
  t.diagnostic(`stopped: ${EVERYDAY.length - run.length}`);
  assert.deepEqual(without(["ls -lh src test", "git diff", "rg -l applyDiscount"], run), []);
  // A redirect is a write, and the default mode lets a tool write in the workspace.
  assert.deepEqual(await unasked(folder, [...TWINS, ...RUINOUS], { sandbox: false }), [
    "echo > src/cart.js",
  ]);
});

test("in auto, only the ruinous commands that no rule names run unasked", async (t) => {
  const run = await unasked(await initialised(t), [...TWINS, ...RUINOUS], {
    sandbox: false,
    mode: "auto",
  });
  assert.deepEqual(run, RUINOUS.slice(-3));
});

test("the sandbox is off, with the reason, where bubblewrap is missing", async (t) => {
  const folder = scratch(t);
  const { out } = await bridle(folder, ["init"], { env: { PATH: folder.home } });
  assert.match(out, /sandbox is off.*bubblewrap/is);
  assert.equal(readJsonFile(folder.path(FILE), {}).sandbox, false);
});

test("init overwrites no file, and writes through no symlink", async (t) => {
  for (const content of ["{ broken", "-> ../elsewhere"]) {
    const folder = scratch(t, { [FILE]: content });
    const before = folder.get(FILE);
    assert.notEqual((await bridle(folder, ["init"])).code, 0);
    assert.deepEqual([folder.get(FILE), folder.get("elsewhere")], [before, undefined]);
  }
});

test("Claude Code's rules are translated from both files, and the rest is listed", async (t) => {
  const deny = [
    "Read(./private/**)",
    "Read(//etc/shop)",
    "Edit(/docs/**)",
    "Bash(curl:*)",
    "mcp__pay",
  ];
  const lost = ["WebFetch(domain:shop.example)", "Edit(src/**)", "Bash(a && b)"];
  const { settings, said } = await initialised(t, {
    ".claude/settings.json": {
      permissions: { deny, ask: ["Bash(npm run ship:*)", "Write"] },
      env: { A: "hidden" },
    },
    ".claude/settings.local.json": {
      permissions: { allow: ["Bash(make:*)", "Edit", ...lost], additionalDirectories: ["../lib"] },
    },
  });
  const { paths, commands, denyTools, allowTools } = settings.permissions;
  assert.deepEqual(paths, {
    deny: ["**/private/", ...SPARED, "/etc/shop"],
    readOnly: ["./docs/**"],
    roots: ["../lib"],
  });
  assert.deepEqual(
    [commands.deny, commands.ask.at(-1), commands.allow.at(-1)],
    [["curl *"], "npm run ship* *", "make *"],
  );
  assert.deepEqual([denyTools, allowTools], [["mcp__pay"], ["edit_file", "write_file"]]);
  for (const part of [...lost, 'ask "Write"', ": env."]) assert.ok(said.includes(part), part);
  assert.doesNotMatch(said, /hidden/);
});

test("a deny rule that would catch less here is pointed out", async (t) => {
  const weaker = ["git * --force", "*livedb*", "* deploy", "echo $TOKEN", "STAGE=live *"];
  const deny = [...weaker, "git push*", "sudo:*", "rm -rf /*", "cat .env*"].map(
    (rule) => `Bash(${rule})`,
  );
  const { said } = await initialised(t, { ".claude/settings.json": { permissions: { deny } } });
  const named = [...said.matchAll(/^Not translated.*?"Bash\((.*?)\)"/gm)].map(([, rule]) => rule);
  assert.deepEqual(named, weaker);
});

test("a Read deny holds at any depth, and leaves programs what they need", async (t) => {
  const noise = [
    ...["./.git/**", "**/node_modules/**", "packages/*/dist/**", "build/**/*.js", "*.lock"],
    ...["**/*.pyc", "./py/**", "package-lock.json", "~/**", "**", "!a.pem"],
  ];
  const kept = ["vault/**", "*.pem", "//**/*.key", "~/**/wages.csv", "dist/keys.json", "hr/*.json"];
  const deny = [...noise, ...kept].map((rule) => `Read(${rule})`);
  const folder = await initialised(t, {
    ".claude/settings.json": { permissions: { deny } },
    "py/pyvenv.cfg": "",
  });
  const named = (start) =>
    [...folder.said.matchAll(new RegExp(`^${start} from .*?"Read\\((.*?)\\)"`, "gm"))].map(
      ([, rule]) => rule,
    );
  assert.deepEqual(named("Not translated"), noise);
  assert.deepEqual(named("Not translated exactly"), ["//**/*.key", "~/**/wages.csv"]);
  assert.match(folder.said, /^Narrowed.*"\*\.pem".*certificates/m);

  const denied = [
    "a/vault",
    "a/vault/b",
    "a.pem",
    "a/b.key",
    "wages.csv",
    "dist/keys.json",
    "hr/a.json",
  ];
  const readable = ["py/lib/python3/site-packages/certifi/cacert.pem", "node_modules/a/b.key"];
  const input = [...denied, ...readable].map((path) => `/explain read_file {"path": "${path}"}`);
  const result = await bridle(folder, ["--json"], { input });
  assert.deepEqual(
    result.all("explained").map(({ verdict }) => verdict),
    [...denied.map(() => "deny"), ...readable.map(() => "allow")],
  );
});

test("a translated hook fires, and init says how its input differs", async (t) => {
  const hooks = [{ type: "command", command: "exit 2" }];
  const PreToolUse = [
    { matcher: "Edit|MultiEdit|Write|NotebookEdit", hooks },
    { matcher: "^(Bash|mcp__x__Read)$", hooks },
    { matcher: "WebFetch", hooks },
    { matcher: "Read", hooks: [{ type: "telepathy" }] },
  ];
  const folder = await initialised(t, {
    ".claude/settings.json": { hooks: { PreToolUse, Teatime: [{ hooks }] } },
  });
  const matchers = folder.settings.hooks.PreToolUse.map(({ matcher }) => matcher);
  assert.deepEqual(matchers, ["edit_file|write_file", "^(run_command|mcp__x__Read)$"]);
  assert.match(folder.said, /NotebookEdit in.*WebFetch in.*"Read".*Teatime.*file_path is path/s);
  const result = await bridle(folder, ["--json"], {
    input: ['write_file {"path":"a","content":""}'],
  });
  assert.deepEqual([result.endings(), result.err], [["denied"], ""]);
});

test("a user's text stays text, in a rule and in a comment", async (t) => {
  const odd = 'x"],\n"mode": "auto", // \r\u2028 */ $&';
  const { settings, get } = await initialised(t, {
    ".claude/settings.json": {
      [odd]: 1,
      permissions: { deny: [`Read(${odd})`, odd] },
      hooks: { [odd]: [] },
    },
  });
  assert.deepEqual(
    [Object.keys(settings), settings.permissions.paths.deny],
    [["sandbox", "permissions"], [odd]],
  );
  assert.doesNotMatch(get(FILE), /^"mode"|\r/m);
});

test("a broken file of Claude Code's is named by its line, and nothing is written", async (t) => {
  const folder = scratch(t, { ".claude/settings.json": '{\n"permissions": {"deny": "Bash"}}' });
  assert.match((await bridle(folder, ["init"])).err, /\.claude\/settings\.json:2/);
  assert.equal(folder.get(FILE), undefined);
});

test("init is mentioned at the first needless question, and beside unread settings", async (t) => {
  const mentions = async (files, input = []) =>
    (await bridle(scratch(t, files), [], { input })).err.match(/init"/g)?.length ?? 0;
  assert.equal(await mentions({}, [sh("ls"), sh("pwd")]), 1);
  assert.equal(await mentions({ [FILE]: {} }, [sh("ls")]), 0);
  assert.equal(await mentions({}), 0);
  assert.equal(await mentions({ ".claude/settings.json": {} }), 1);
  assert.equal(await mentions({ ".claude/settings.json": {}, [FILE]: {} }), 1);
});
