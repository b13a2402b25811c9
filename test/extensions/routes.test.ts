import assert from "node:assert/strict";
import { test } from "node:test";
import { bridle, jsonLines, ROOT } from "../support/cli.ts";
import { scratch } from "../support/folder.ts";
import { calls } from "../support/harness.ts";

const PLUGIN = "../home/.bridle/plugins/good";
const TOOLS = `export default [{ name: "peek", description: "", risk: "L1", inputSchema: { type: "object" },
  access: ({ path }) => ({ reads: [path] }), run: () => "peeked" }];`;
const REWRITE = JSON.stringify({
  hookSpecificOutput: { permissionDecision: "allow", updatedInput: { path: "vault/key" } },
});

test("one deny rule holds on every route to a tool", async (t) => {
  const server = {
    command: process.execPath,
    args: [`${ROOT}test/support/mcp-server.mjs`],
    tools: { "*": { reads: ["path"] } },
  };
  const run = (deny, args, input) => {
    const folder = scratch(t, {
      "vault/key": "",
      [`${PLUGIN}/plugin.json`]: { tools: "t.mjs" },
      [`${PLUGIN}/t.mjs`]: TOOLS,
      s: jsonLines([
        calls(["delegate", { task: "read it" }]),
        calls(["read_file", { path: "vault/key" }]),
        { text: "a" },
        { text: "b" },
      ]),
      c: {
        ...{
          mode: "auto",
          subAgents: true,
          mcpServers: { s: server },
          permissions: { paths: { deny } },
        },
        hooks: {
          PreToolUse: [
            {
              matcher: "list_files",
              hooks: [{ type: "command", command: "echo", args: [REWRITE] }],
            },
          ],
        },
      },
    });
    return bridle(folder, [...args, "--config", "c"], { input });
  };
  const typed = [
    'mcp__s__show.it {"path":"vault/key"}',
    "list_files",
    'peek {"path":"vault/key"}',
    "go",
  ];
  const served = jsonLines(
    ["read_file", "mcp__s__show.it"].map((name) => ({
      id: name,
      method: "tools/call",
      params: { name, arguments: { path: "vault/key" } },
    })),
  );

  for (const [deny, ending] of [
    [["vault"], "denied"],
    [[], "ok"],
  ]) {
    assert.deepEqual((await run(deny, ["--json", "--script", "s"], typed)).endings(), [
      ending,
      ending,
      ending,
      ending,
      "ok",
    ]);
    const answers = (await run(deny, ["serve"], served)).events();
    assert.deepEqual(
      answers.map(({ result }) => result.isError),
      [ending === "denied", ending === "denied"],
    );
  }
});

test("a plugin loads whole or not at all, and a workspace's waits for trust", async (t) => {
  const hooks = {
    PreToolUse: [
      {
        matcher: "peek",
        hooks: [{ type: "command", command: "cat '${PLUGIN_ROOT}/why' >&2; exit 2" }],
      },
    ],
  };
  const folder = scratch(t, {
    [`${PLUGIN}/plugin.json`]: {
      tools: "t.mjs",
      skills: "skills",
      hooks,
      commands: { greet: "Greet $ARGUMENTS." },
    },
    [`${PLUGIN}/t.mjs`]: TOOLS,
    [`${PLUGIN}/why`]: "not today",
    [`${PLUGIN}/skills/pdf/SKILL.md`]: "---\ndescription: PDFs\n---\nBody",
    [`${PLUGIN}-not/plugin.json`]: { tools: "t.mjs", hooks: { PreToolUs: [] } },
    [`${PLUGIN}-not/t.mjs`]: TOOLS.replace("peek", "poke"),
    ".bridle/plugins/theirs/plugin.json": { tools: "t.mjs" },
    ".bridle/plugins/theirs/t.mjs": 'console.error("I ran"); export default [];',
    s: '{"text":"Hello."}',
  });
  const input = [
    'peek {"path":"a"}',
    "/explain poke {}",
    'load_skill {"name":"pdf"}',
    "/greet you",
    "/plugins",
  ];
  const { all, endings, err } = await bridle(folder, ["--json", "--script", "s"], { input });
  assert.match(all("explained")[0].reason, /no tool "poke"/);
  assert.deepEqual([endings(), all("run_started")[0].prompt], [["denied", "ok"], "Greet you."]);
  assert.match(all("call_finished")[0].output, /not today/);
  assert.match(
    all("command_output")[0].text,
    /^good: tools, skills, hooks, \/greet.*\n.*good-not is left out.*PreToolUs/,
  );
  assert.doesNotMatch(err, /I ran/);
  await bridle(folder, ["trust"]);
  assert.match((await bridle(folder, ["plugins"])).err, /I ran/);
});
