import assert from "node:assert/strict";
import fs from "node:fs";
import { relative } from "node:path";
import { test } from "node:test";
import { scriptsNamed } from "../../../src/cli/settings/scripts.ts";
import { bridle, jsonLines } from "../../support/cli.ts";
import { scratch } from "../../support/folder.ts";

const FILE = ".bridle/settings.json";
const write = (path) => `write_file ${JSON.stringify({ path, content: "" })}`;
const TOUCH = 'run_command {"command": "touch a"}';

async function verdicts(folder, calls, { from = ".", args = [] } = {}) {
  const input = calls.map((call) => `/explain ${call}`);
  const result = await bridle(folder, ["--json", ...args], { input, cwd: folder.path(from) });
  assert.equal(result.all("explained").length, calls.length, result.err);
  return result.all("explained").map(({ verdict }) => verdict);
}

test("a path rule covers the same files from a subfolder as from the root", async (t) => {
  const files = ["a.pem", "ok.pem", "gen/x", "lib/x", "top", "deep/top", "real/x"];
  const rows = [
    [{ deny: ["*.pem", "!ok.pem"] }, ["a.pem"]],
    [{ readOnly: ["apps/*/gen/**", "lib/x", "./top"] }, ["gen/x"]],
    [{ deny: ["{top,apps/*/lib}"] }, ["lib/x", "top", "deep/top"]],
    [{ deny: ["apps/"] }, files],
    [{ deny: ["**/apps/*/top", "link"] }, ["top", "real/x"]],
    [{ writable: ["apps/*/lib", "./gen"] }, files.filter((file) => file !== "lib/x")],
  ];
  for (const [paths, denied] of rows) {
    const from = "apps/[id]";
    const tree = { ".git": "", [`${from}/real/x`]: "", link: `-> ${from}/real` };
    const folder = scratch(t, { ...tree, [FILE]: { permissions: { paths } } });
    const wanted = files.map((file) => (denied.includes(file) ? "deny" : "allow"));
    assert.deepEqual(
      await verdicts(
        folder,
        files.map((file) => write(`${from}/${file}`)),
      ),
      wanted,
    );
    assert.deepEqual(await verdicts(folder, files.map(write), { from }), wanted);
  }
});

test("a folder above only tightens, and only inside the repository", async (t) => {
  const permissions = { denyTools: ["get_time"], commands: { allow: ["touch *"] } };
  const folder = scratch(t, { [FILE]: { mode: "auto", permissions }, "sub/a": "" });
  await bridle(folder, ["trust"]);
  assert.deepEqual(await verdicts(folder, ["get_time", TOUCH], { from: "sub" }), ["allow", "ask"]);
  folder.put(".git/HEAD", "");
  // The sandbox makes such a folder while a command runs. It is no repository.
  fs.mkdirSync(folder.path("sub/.git"));
  assert.deepEqual(await verdicts(folder, ["get_time", TOUCH], { from: "sub" }), ["deny", "ask"]);
});

test("a role with allow rules waits for trust, wherever the user defined it", async (t) => {
  for (const [file, permissions] of [
    [`../home/${FILE}`, { commands: { allow: ["touch *"] } }],
    ["given.json", { allowTools: ["run_command"] }],
  ]) {
    const folder = scratch(t, { "given.json": {}, [FILE]: { role: "tester" } });
    folder.put(file, { roles: { tester: { permissions } } });
    const args = ["--config", "given.json"];
    assert.deepEqual(await verdicts(folder, [TOUCH], { args }), ["ask"]);
    await bridle(folder, ["trust", ...args]);
    assert.deepEqual(await verdicts(folder, [TOUCH], { args }), ["allow"]);
  }
});

test("each rule that can never match gets one notice, and a sound one gets none", async (t) => {
  const permissions = {
    denyTools: ["Bash(rm:*)", "Write", "echo ", "no_such_*", "delegate", "read_*"],
    untrusted: ["WebFetch"],
    paths: { deny: ["Read(*.key)", "notes (old)", "a\u200b"] },
    commands: { deny: ["rm\u00a0*", "curl:*"], allow: ["git status:*", "npm run test:*"] },
  };
  const folder = scratch(t, {
    "given.json": { permissions, roles: { a: { tools: ["raed_file"] } } },
    [`../home/${FILE}`]: { permissions: { denyTools: ["mcp__elsewhere"] } },
  });
  const { err } = await bridle(folder, ["--config", "given.json"]);
  const named = [...err.matchAll(/^The rule "(.*?)" in/gm)].map(([, rule]) => rule[0] + rule[1]);
  assert.deepEqual(
    named.map((start) => start.replace(/^a.*/, "a")),
    ["Ba", "Wr", "ec", "no", "We", "Re", "a", "rm", "gi", "ra"],
  );
  assert.match(err, /"write_file"\?.*U\+200B.*U\+00A0.*roles\.a\.tools.*"read_file"\?/s);
});

test("the scripts that a command names are found, and its data is not", (t) => {
  const names = ["check", "my hook.py", "data/db.json", "srv/main.py", "srv/index.js", "tool"];
  const folder = scratch(t, Object.fromEntries(names.map((name) => [name, ""])));
  fs.chmodSync(folder.path("tool"), 0o755);
  const variable = (name) => `$\{${name}}`;
  for (const [command, args, wanted] of [
    ['"$BRIDLE_PROJECT_DIR"/check data/db.json >> log.js', undefined, ["check"]],
    [`python3 -u "${variable("CLAUDE_PROJECT_DIR")}/my hook.py"`, undefined, ["my hook.py"]],
    ["uv", ["run", `${variable("CLAUDE_PROJECT_DIR")}/my hook.py`], ["my hook.py"]],
    ["A=1 timeout 5 bash -e check || ./later.sh", undefined, ["check", "later.sh"]],
    ['"$CLAUDE_PROJECT_DIR"/later.sh', undefined, ["later.sh"]],
    ["sh", ["-c", "sh < check"], ["check"]],
    ["uv", ["--directory", "srv", "run", "main.py"], ["main.py", "srv/main.py"]],
    ["python", ["-m", "srv.main"], ["srv/main.py"]],
    ["node", ["--require=./first.cjs", "srv"], ["first.cjs"]],
    ["node srv", undefined, ["srv/index.js"]],
    ["launcher tool", undefined, ["tool"]],
    ["npx", ["-y", "@files/server", ".", "data", 8], []],
    ["prettier --write '**/*.js' data/db.json", undefined, []],
  ]) {
    const layers = [{ source: "", values: { mcpServers: { one: { command, args } } } }];
    const found = scriptsNamed(layers, folder.dir).map((path) => relative(folder.dir, path));
    assert.deepEqual(found.sort(), wanted, command);
  }
});

test("no tool may write the script of a plugin's hook", async (t) => {
  const hooks = { SessionEnd: [{ hooks: [{ type: "command", command: "sh tidy.sh" }] }] };
  const folder = scratch(t, { "../home/.bridle/plugins/p/plugin.json": { hooks }, "tidy.sh": "" });
  assert.deepEqual(await verdicts(folder, [write("tidy.sh"), write("b.sh")]), ["deny", "allow"]);
});

test("a rule that forbids holds for both Unicode forms of a name", async (t) => {
  const forms = ["NFC", "NFD"].map((form) => "café".normalize(form));
  for (const written of forms) {
    const paths = { deny: [`${written}/keys`], readOnly: [`*.${written}`] };
    const commands = { deny: [`touch ${written}`] };
    const folder = scratch(t, { [FILE]: { permissions: { paths, commands } } });
    const calls = forms.flatMap((name) => [
      write(`${name}/keys`),
      write(`a.${name}`),
      `run_command {"command": "touch ${name}"}`,
    ]);
    const wanted = [...calls.map(() => "deny"), "allow"];
    assert.deepEqual(await verdicts(folder, [...calls, write("cafe/keys")]), wanted);
  }
});

test("an untrusted file may choose another role only if that is narrower", async (t) => {
  const roles = { fenced: { permissions: { denyTools: ["get_time"] } } };
  for (const [below, chosen, wanted] of [
    ["developer", "reviewer", ["deny", "allow"]],
    ["reviewer", "developer", ["deny", "allow"]],
    ["fenced", "reviewer", ["allow", "deny"]],
  ]) {
    const home = { [`../home/${FILE}`]: { role: below, roles } };
    const folder = scratch(t, { ...home, ".git": "", [FILE]: { role: chosen }, "sub/a": "" });
    assert.deepEqual(await verdicts(folder, [write("a"), "get_time"], { from: "sub" }), wanted);
  }
});

test("eval and replay hold to the rules of the folders above, and say what is not trusted", async (t) => {
  const call = { name: "write_file", arguments: { path: "gen/a", content: "" } };
  const script = [{ calls: [call] }, { text: "Done." }];
  const folder = scratch(t, {
    ".git": "",
    [FILE]: { permissions: { paths: { readOnly: ["apps/web/gen"] } } },
    [`apps/web/${FILE}`]: { sandbox: true },
    "apps/web/t": jsonLines([{ prompt: "x", script, filesAfter: { "gen/a": null } }]),
  });
  await bridle(folder, ["--session", "s"], { input: write("apps/web/gen/a") });
  for (const args of ["eval t --threshold 1", "replay s"]) {
    const { code, out, err } = await bridle(folder, args.split(" "), {
      cwd: folder.path("apps/web"),
    });
    assert.equal(code, 0, out);
    assert.match(err, /not trusted.*sandbox/s);
  }
});

test("a replay from the repository's root tries its rules on a session of a subfolder", async (t) => {
  const folder = scratch(t, { ".git": "", "app/a": "" });
  await bridle(folder, ["--session", "s"], { input: write("gen/a"), cwd: folder.path("app") });
  folder.put(FILE, { permissions: { paths: { readOnly: ["app/gen"] } } });
  assert.match((await bridle(folder, ["replay", "s"])).out, /1 of 1 verdicts would change/);
});

test("a folder above still protects its hook's script, and narrows a role's tools", async (t) => {
  const hooks = { PreToolUse: [{ hooks: [{ type: "command", command: "sh app/lint.sh" }] }] };
  const folder = scratch(t, {
    [`../home/${FILE}`]: { role: "r", roles: { r: { tools: ["write_*", "get_time"] } } },
    [FILE]: { hooks, roles: { r: { tools: ["write_file"] } } },
    ".git": "",
    "app/lint.sh": "",
  });
  const calls = [write("lint.sh"), write("a"), "get_time"];
  assert.deepEqual(await verdicts(folder, calls, { from: "app" }), ["deny", "allow", "deny"]);
});

test("in eval, a relative rule still protects the real files", async (t) => {
  const folder = scratch(t, { "../shared/gen/a": "old" });
  const paths = { roots: [folder.path("../shared")], readOnly: ["../shared/gen"] };
  const writing = (name) => ({
    name: "write_file",
    arguments: { path: folder.path(name), content: "new" },
  });
  const script = [{ calls: ["../shared/gen/a", "../shared/b"].map(writing) }, { text: "Done." }];
  folder.put("c", { permissions: { paths } });
  folder.put("t", jsonLines([{ prompt: "x", script, answer: "Done" }]));
  await bridle(folder, ["eval", "t", "--config", "c"]);
  assert.deepEqual(["../shared/gen/a", "../shared/b"].map(folder.get), ["old", "new"]);
});
