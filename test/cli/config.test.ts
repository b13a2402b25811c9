import assert from "node:assert/strict";
import { test } from "node:test";
import { loadConfig, withLayer } from "../../src/cli/settings/config.ts";
import { bridle } from "../support/cli.ts";
import { scratch } from "../support/folder.ts";
import { says, serve } from "../support/server.ts";

function load(folder, flags = {}, env = {}) {
  const before = process.cwd();
  process.chdir(folder.dir);
  try {
    return loadConfig(flags, { BRIDLE_HOME: folder.home, ...env });
  } finally {
    process.chdir(before);
  }
}

test("flags outrank the environment, and that the files", (t) => {
  const folder = scratch(t, {
    "../home/settings.json": { mode: "plan", maxTurns: 1, role: "a" },
    c: { maxTurns: 2, mode: "careful" },
  });
  const { values } = load(
    folder,
    { config: "c", "max-turns": "4" },
    { BRIDLE_MAX_TURNS: "3", BRIDLE_MODE: "auto" },
  );
  assert.deepEqual([values.maxTurns, values.mode, values.role], [4, "auto", "a"]);
});

test("an address stays with the model that it was written beside", (t) => {
  const folder = scratch(t, { c: { model: "vllm/a", baseUrl: "http://llm.example" } });
  assert.equal(load(folder, { config: "c" }).values.baseUrl, "http://llm.example");
  assert.equal(load(folder, { config: "c", model: "openai/b" }).values.baseUrl, undefined);
});

test("an address from a variable or a flag never gets another provider's key", (t) => {
  const folder = scratch(t, { c: { model: "openai/b" } });
  const url = "http://llm.example";
  const env = { BRIDLE_MODEL: "vllm/a", BRIDLE_BASE_URL: url };
  assert.equal(load(folder, { model: "openai/b" }, env).values.baseUrl, undefined);
  assert.equal(load(folder, { model: "vllm/b" }, env).values.baseUrl, url);
  assert.equal(load(folder, { model: "openai/b" }, { BRIDLE_BASE_URL: url }).values.baseUrl, url);
  const given = load(folder, { model: "vllm/a", "base-url": url });
  assert.equal(withLayer(given, folder.path("c")).values.baseUrl, undefined);
});

test("the key that was set beside an address does not go to another provider", async (t) => {
  const server = await serve(t, [says("ok")]);
  const folder = scratch(t, {
    c: { providers: { other: { baseUrl: server.url, keyEnv: "OTHER" } } },
  });
  const env = {
    BRIDLE_MODEL: "vllm/a",
    BRIDLE_BASE_URL: `${server.url}/a`,
    BRIDLE_API_KEY: "for-a",
    OTHER: "own",
  };
  await bridle(folder, ["--config", "c", "--model", "other/m", "-p", "hi"], { env });
  const [{ url, headers }] = server.requests;
  assert.deepEqual([url.startsWith("/a/"), headers.authorization], [false, "Bearer own"]);
});

test("a provider's key and token are secrets, whatever their variables are called", async (t) => {
  const corp = { baseUrl: "http://llm.example", keyEnv: "CORP_A", tokenEnv: "CORP_B" };
  const env = { CORP_A: "made-up-value-a", CORP_B: "made-up-value-b" };
  const both = Object.values(env).join(" ");
  const folder = scratch(t, {
    c: { mode: "auto", providers: { corp }, roles: { r: { prompt: both } } },
    f: both,
  });
  const input = [
    'run_command {"command":"echo ${CORP_A-unset} ${CORP_B-unset}"}',
    'read_file {"path":"f"}',
    'write_file {"path":"f","content":"[masked] [masked]"}',
    "/config",
  ];
  const { out } = await bridle(folder, ["--config", "c"], { input, env });
  assert.match(out, /unset unset/);
  assert.doesNotMatch(out, /made-up-value/);
  assert.equal(folder.get("f"), both);
});

test("config shows a role's rules from every layer", async (t) => {
  const denying = (rule) => ({ roles: { r: { permissions: { commands: { deny: [rule] } } } } });
  const folder = scratch(t, {
    "../home/.bridle/settings.json": denying("foo *"),
    c: denying("bar *"),
  });
  assert.match((await bridle(folder, ["config", "--config", "c"])).out, /"foo \*".*"bar \*"/s);
});

test("a file may be UTF-16, with comments and trailing commas", (t) => {
  const c = Buffer.from('\uFEFF// ours\r\n{ "role": "a//b", /* why */ }', "utf16le");
  assert.equal(load(scratch(t, { c }), { config: "c" }).values.role, "a//b");
});

test("anything else wrong stops the start, with its place", (t) => {
  const rows = [
    ['{\n  "permissions": {\n    "denyTool": []\n  }\n}', /c:3:5: .*Did you mean "denyTools"/],
    [
      '{"permissions": {"denyTools": ["a"]},\n"permissions": {}}',
      /c:2:1: "permissions" is given twice/,
    ],
    ['{"permissions": {"denyTools": "a"}}', /must be an array/],
    ['{"permissions": {"commands": {"deny": ["a; b"]}}}', /c:1: The command rule/],
    ["{}\n{}", /c:2: there is more text/],
    [Buffer.from('{"role":"\xe9"}', "latin1"), /Save it as UTF-8/],
  ];
  for (const [c, message] of rows)
    assert.throws(() => load(scratch(t, { c }), { config: "c" }), message);
});

test("an untrusted workspace can only tighten, and trust is bound to its content", (t) => {
  const own = {
    ...{ mode: "auto", maxTurns: 5, model: "vllm/x", baseUrl: "http://llm.example" },
    permissions: { denyTools: ["a"], allowTools: ["b"], paths: { roots: ["/"] } },
    roles: { reviewer: { maxRisk: "L3" } },
  };
  const folder = scratch(t, { ".bridle/settings.json": own });
  const { values, waiting, trust } = load(folder);
  assert.deepEqual([values.maxTurns, values.permissions.denyTools], [5, ["a"]]);
  const withheld =
    "mode model baseUrl permissions.allowTools permissions.paths.roots roles.reviewer.maxRisk";
  assert.equal(waiting.map((what) => what.split(" ")[0]).join(" "), withheld);
  trust.give();
  assert.equal(load(folder).values.mode, "auto");
  folder.put(".bridle/plugins/new/x.js", "");
  assert.equal(load(folder).values.mode, undefined);
});

test("denies add up, a verdict names its file, and the settings in use cannot be written", async (t) => {
  const folder = scratch(t, {
    "../home/.bridle/settings.json": { permissions: { denyTools: ["echo", "get_tiem"] } },
    "c.json": { mode: "auto", permissions: { denyTools: ["read_file"] } },
  });
  const input = ['echo {"text":""}', 'write_file {"path":"c.json","content":""}', "/config"];
  const { out, err } = await bridle(folder, ["--config", "c.json"], { input });
  assert.match(
    out,
    /denyTools "echo" in .*settings\.json.*only a person may write.*mode +c\.json +"auto"/s,
  );
  assert.match(err, /"get_tiem".*Did you mean "get_time"/);
});

test("naming a role again adds to it, and drops nothing", async (t) => {
  const folder = scratch(t, {
    "../home/.bridle/settings.json": {
      roles: { reviewer: { permissions: { paths: { deny: ["a"] } } } },
    },
    ".bridle/settings.json": {
      roles: { reviewer: { prompt: "Be strict.", permissions: { paths: { deny: ["b"] } } } },
    },
  });
  const input = [
    'read_file {"path":"a"}',
    'read_file {"path":"b"}',
    'write_file {"path":"c","content":""}',
  ];
  assert.deepEqual((await bridle(folder, ["--json", "--role", "reviewer"], { input })).endings(), [
    "denied",
    "denied",
    "denied",
  ]);
});

test("compliance rules cannot be rewritten by a tool", async (t) => {
  const folder = scratch(t, { c: { knowledge: { compliance: ["rules"] } }, "rules/a.md": "" });
  assert.match(
    (
      await bridle(folder, ["--config", "c"], {
        input: 'write_file {"path":"rules/b.md","content":""}',
      })
    ).out,
    /only a person/,
  );
});
