import assert from "node:assert/strict";
import { test } from "node:test";
import { GROUP } from "../../../src/governance/rules/index.ts";
import { builtinTools, createHarness } from "../../../src/index.ts";
import { manualClock } from "../../support/clock.ts";
import { scratch } from "../../support/folder.ts";
import { never, setUp, tool } from "../../support/harness.ts";
import { seeded } from "../../support/random.ts";

const levels = () =>
  ["L1", "L2", "L3", undefined].map((risk) => tool(risk ?? "unstated", { risk }));
async function verdicts(settings) {
  const session = createHarness({ tools: levels(), settings }).session();
  const explained = await Promise.all(levels().map(({ name }) => session.explain(name)));
  return explained.map(({ verdict }) => verdict).join(" ");
}

test("each mode treats the risk levels as its table says, and no risk is L3", async () => {
  assert.equal(
    await verdicts({ mode: "plan", permissions: { allowTools: ["*"] } }),
    "allow deny deny deny",
  );
  assert.equal(await verdicts({ mode: "careful" }), "allow ask ask ask");
  assert.equal(await verdicts({}), "allow allow ask ask");
  assert.equal(await verdicts({ mode: "auto" }), "allow allow allow allow");
});

test("a role narrows whatever the mode", async () => {
  assert.equal(await verdicts({ mode: "auto", role: "developer" }), "allow allow deny deny");
  assert.equal(
    await verdicts({ mode: "auto", role: "x", roles: { x: { tools: ["L3"] } } }),
    "deny deny allow deny",
  );
});

test("a model is offered only what its role may call", () => {
  const roles = {
    tester: {
      maxRisk: "L2",
      tools: ["run_*", "echo"],
      permissions: { commands: { allow: ["npm test"] } },
    },
  };
  const harness = createHarness({
    tools: builtinTools(),
    settings: { roles, permissions: { denyTools: ["echo"] } },
  });
  const offered = (role) =>
    harness
      .offered(role)
      .map(({ name }) => name)
      .join(" ");
  assert.equal(offered("reviewer"), "get_time read_file list_files search_files");
  assert.equal(offered("tester"), "run_command");
  assert.doesNotMatch(offered("developer"), /run_command/);
});

test("a policy that returns nonsense, or nothing for 30 seconds, denies", async () => {
  for (const policy of [() => false, () => "deny", never]) {
    const clock = manualClock();
    const calling = createHarness({ clock, tools: [tool("a", { policy })] }).call("a");
    await clock.advance(30_000);
    assert.equal((await calling).code, "denied");
  }
});

const PATHS = ["a.txt", "gen/x", "src/y", "../out", ".env", "link/x"];
const COMMANDS = [
  "ls",
  "git tag v1",
  "ls; rm x",
  "cat gen/x",
  "ls > gen/x",
  "$X",
  "env git push",
  "ls $Y",
];
const PATTERNS = ["ls *", "git *", "git tag *", "rm *", "cat *", "*"];

function randomCase(random) {
  const tools = [
    tool("read", { access: ({ it }) => ({ reads: [it] }) }),
    tool("write", { risk: "L2", access: ({ it }) => ({ writes: [it] }) }),
    tool("sh", { risk: "L3", access: ({ it }) => ({ command: it }) }),
  ];
  const { name } = random.pick(tools);
  const permissions = {
    denyTools: random.next() < 0.1 ? [name] : [],
    paths: { deny: random.some(["gen", "*.txt"]), readOnly: random.some(["gen", "src"]) },
    commands: { deny: random.some(PATTERNS.slice(2, 4)), ask: random.some(["git push *"]) },
  };
  const allows = () => ({
    allowTools: random.some(["read", "write", "sh"]),
    commands: { allow: random.some(PATTERNS) },
  });
  const mode = random.pick(["plan", "careful", "default", "auto"]);
  return {
    tools,
    name,
    mode,
    permissions,
    allows,
    input: { it: random.pick(name === "sh" ? COMMANDS : PATHS) },
  };
}

test("no order or addition of allow rules turns a deny into anything else", async (t) => {
  const [random, { dir }] = [seeded(1), scratch(t, { "gen/x": "", link: "-> gen" })];
  let denials = 0;
  for (let round = 0; round < 300; round++) {
    const { tools, name, mode, permissions, allows, input } = randomCase(random);
    const explain = (sets) =>
      createHarness({ tools, workspace: dir, settings: { mode, permissions: sets } })
        .session()
        .explain(name, input);
    if ((await explain([permissions])).verdict !== "deny") continue;
    denials++;
    const sets = [permissions, allows(), allows()].sort(() => random.next() - 0.5);
    assert.equal((await explain(sets)).verdict, "deny", JSON.stringify([name, input, mode, sets]));
  }
  assert.ok(denials > 100);
});

test("explain and a real call always agree", async (t) => {
  const [random, { dir }] = [seeded(2), scratch(t, { "gen/x": "", link: "-> gen" })];
  const seen = new Set();
  for (let round = 0; round < 300; round++) {
    const { tools, name, mode, permissions, allows, input } = randomCase(random);
    const settings = {
      mode,
      role: random.pick([undefined, "developer"]),
      permissions: [permissions, allows()],
    };
    const session = createHarness({ tools, workspace: dir, settings }).session();
    const { verdict } = await session.explain(name, input);
    assert.equal(
      (await session.call(name, input)).status,
      { allow: "ok", ask: "waiting", deny: "refused" }[verdict],
    );
    seen.add(verdict);
  }
  assert.equal(seen.size, 3);
});

test("a rule for a group covers the tools that carry it, and not those named like it", async () => {
  const inGroup = (group) => ({ ...tool(`${group}__push`), [GROUP]: group });
  const tools = [inGroup("mcp__git"), inGroup("mcp__github"), tool("mcp__git__own")];
  const { harness } = setUp({ tools, settings: { permissions: { denyTools: ["mcp__git"] } } });
  assert.deepEqual(harness.offered(), tools.slice(1));
});

test("a mode that a session was given is kept, unless the settings are stricter", async () => {
  const rows = [];
  const journal = { open: () => [...rows], append: (_, event) => void rows.push(event) };
  const open = (mode) =>
    setUp({ journal, tools: [tool("look")], settings: { mode } }).harness.session();
  for (const mode of ["auto", "careful"]) {
    const session = open("default");
    session.mode = mode;
    await session.call("look");
  }
  assert.deepEqual([open("auto").mode, open("plan").mode], ["careful", "plan"]);
  assert.throws(() => Object.assign(open(), { mode: "fast" }), /The modes are/);
});
