import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { createMask } from "../../../src/governance/secrets/mask.ts";
import { builtinTools, createHarness } from "../../../src/index.ts";
import { secretsIn } from "../../../src/platform/environment.ts";
import { bridle } from "../../support/cli.ts";
import { scratch, useHome } from "../../support/folder.ts";
import { memoryJournal, tool } from "../../support/harness.ts";

const TOKEN = "madeup0123456789abcdefghijklmnopqrstuvwx";
const SHAPED = "ghp_MadeUp9876543210ZYXWVUTSRQPONMLKJIHG";
const pemOf = (options = {}) =>
  generateKeyPairSync("rsa", { modulusLength: 1024 }).privateKey.export({
    type: "pkcs1",
    format: "pem",
    ...options,
  });
const bodyOf = (pem) => pem.match(/^[\w+/=]{8,}$/gm).map((line) => line.replace(/^\++/, ""));
const leaked = (text, parts) => parts.filter((part) => text.includes(part));

function open(t, files) {
  const { dir } = scratch(t, files);
  const tools = builtinTools({ workspace: dir });
  const settings = { mode: "auto" };
  const session = createHarness({ workspace: dir, tools, settings, secrets: [TOKEN] }).session();
  return async (name, input) => (await session.call(name, input)).output;
}

test("no shape hides the text that follows it", () => {
  const key = `-----BEGIN PRIVATE KEY-----\n${"A".repeat(64)}`;
  const rests = ["touch Hidden", "halt", "/usr/local/bin/other", "> Hidden12"];
  for (const start of [key, SHAPED, `sk-${"A".repeat(30)}`, `AIza${"A".repeat(35)}`]) {
    for (const rest of rests) {
      for (const between of ["\n", " ", "\\n", ";"]) {
        const masked = createMask()(`${start}${between}${rest}\n-----END PRIVATE KEY-----`);
        assert.ok(masked.includes(`[masked]${between}${rest}`), masked);
      }
    }
  }
});

test("a private key is masked however its lines are dressed", () => {
  for (const pem of [pemOf(), pemOf({ cipher: "aes-128-cbc", passphrase: "made up" })]) {
    const lines = pem.split("\n");
    const forms = [
      pem,
      JSON.stringify(pem),
      lines.join(" "),
      lines.join("\r\n"),
      ...["+", "-", "    ", "# ", "1234\t"].map((by) => by + lines.join(`\n${by}`)),
      lines.map((line) => `"${line}\\n" +`).join("\n"),
    ];
    for (const form of forms) assert.deepEqual(leaked(createMask()(form), bodyOf(pem)), [], form);
    const full = bodyOf(pem).filter((line) => line.length > 60);
    assert.deepEqual(leaked(createMask()(lines.slice(-6).join("\n")), full), []);
  }
});

test("a key's tail is masked at the end of a long text, and the text before it stays", () => {
  const before = `${"Ab".repeat(500_000)}\n.\n`;
  const masked = createMask()(`${before}${"K".repeat(64)}\n-----END PRIVATE KEY-----\n${before}`);
  assert.equal(masked, `${before}[masked]\n-----END PRIVATE KEY-----\n${before}`);
});

test("no page, search or failed edit shows a line of a private key", async (t) => {
  const pem = pemOf();
  const say = open(t, { f: `${pem}after\n` });
  const outputs = [
    await say("read_file", { path: "f", offset: 3 }),
    await say("search_files", { pattern: "^[^-]" }),
    await say("edit_file", { path: "f", old: `${pem.split("\n")[3].slice(0, 9)}?`, new: "" }),
  ];
  assert.deepEqual(leaked(outputs.join(), bodyOf(pem)), []);
  assert.match(outputs[1], new RegExp(`f:${pem.split("\n").length}: after`));
});

test("a cut leaves no start of a secret, wherever it falls", async (t) => {
  for (const secret of [TOKEN, SHAPED]) {
    for (let kept = 8; kept < secret.length; kept += 5) {
      const after = (length) => `${"x".repeat(length - kept - 1)} ${secret} ${"z".repeat(500)}`;
      const say = open(t, { short: after(400), long: after(1_000_001) });
      const outputs = [
        await say("search_files", { pattern: "x", path: "short" }),
        await say("edit_file", { path: "short", old: "xxxy", new: "" }),
        await say("read_file", { path: "long" }),
        await say("read_file", { path: "short", offset: after(79) }),
      ];
      for (const output of outputs) {
        assert.ok(!output.includes(secret.slice(0, 8)), output);
      }
    }
  }
});

test("passwords are known by their variable, their URL, their env file or the principal", async (t) => {
  const env = {
    PGPASSWORD: "canary-1-pg",
    DB_PASS: "canary-2-db",
    URL: "redis://:canary%233$@h/0",
  };
  const harmless = { PWD: "plain-folder", BYPASS: "plain-switch", DB_PASSWORD: "postgres" };
  assert.deepEqual(secretsIn({ ...env, ...harmless }), [
    "canary-1-pg",
    "canary-2-db",
    "canary%233$",
    "canary#3$",
  ]);

  const { dir, put } = scratch(t, {
    ".env.local": "\ufeffexport API_KEY='canary-4 quoted'\r\nNAME=plain-name\r\n",
    "deploy/prod.tfvars": '  db_password = "canary-5-tf" # old',
    ".env.example": "API_KEY=plain-sample",
  });
  const tools = [tool("say", { run: ({ text }) => text })];
  const principal = { user: "plain-user", accessToken: "canary-6-own" };
  const session = createHarness({ workspace: dir, tools }).session("s", { principal });
  put("late.env", "TOKEN=canary-7-late # a remark");
  await sleep(50);
  const plain = "plain-name plain-sample plain-user postgres://${USER}:${PASS}@db";
  const text = `canary-4 quoted canary-5-tf canary-6-own canary-7-late https://a:canary8@h.example ${plain}`;
  const { output } = await session.call("say", { text });
  assert.equal(output, `${"[masked] ".repeat(4)}https://a:[masked]@h.example ${plain}`);
});

test("a marker that stood for a secret is not carried back, also after a restart", async () => {
  const [journal, save] = [memoryJournal(), tool("save", { risk: "L2" })];
  const tools = [tool("say", { run: ({ text }) => text }), save];
  const start = () => createHarness({ journal, tools, secrets: [TOKEN] });
  const marked = { lines: ["key = [masked]"] };
  await start().call("say", { text: "[masked] is only a word here" });
  assert.equal((await start().call("save", marked)).status, "ok");
  await start().call("say", { text: TOKEN });
  assert.equal((await start().call("save", marked)).code, "denied");
  assert.equal((await start().call("say", { text: "[masked]" })).status, "ok");
  assert.equal(save.ran.length, 1);
});

test("a value that looks like a path is a secret unless the file exists", (t) => {
  const folder = scratch(t, { "../home/key": "" });
  useHome(t, folder.home);
  const values = ["/madeUp/0123456789", "~madeUp0123", "~/madeUp0123"];
  const all = [...values, "~/key", `${folder.home}/key`];
  const env = Object.fromEntries(all.map((value, index) => [`N${index}_KEY`, value]));
  assert.deepEqual(secretsIn(env), values);
});

test("a waiting call is shown whole, masked and revealed, after a restart too", async (t) => {
  const folder = scratch(t);
  const command = `echo ${"x".repeat(50)} ${TOKEN} a\u200bb\u00a0\u{e0041}; touch last`;
  const options = { env: { SHOP_TOKEN: TOKEN } };
  for (const input of [`run_command ${JSON.stringify({ command })}`, ""]) {
    const { out, err } = await bridle(folder, ["--session", "s"], { ...options, input });
    assert.ok((out + err).includes("[masked] a\\u200bb\\u00a0\\u{e0041}; touch last"), out + err);
    assert.doesNotMatch(out + err, /madeup/);
  }
});

test("a huge preview is bounded, says where the rest is, and leaves the input whole", async (t) => {
  for (const content of ["x".repeat(500_000), "\n".repeat(5_000), "\u200b".repeat(19_000)]) {
    const { dir } = scratch(t);
    const tools = builtinTools({ workspace: dir });
    const session = createHarness({
      workspace: dir,
      tools,
      settings: { mode: "careful" },
    }).session();
    await session.call("write_file", { path: "f", content });
    const [{ preview, input }] = session.pending();
    assert.ok(preview.length < 20_100 && preview.split("\n").length <= 501);
    assert.match(preview, /characters cut.*log --json/s);
    assert.equal(input.content, content);
  }
});
