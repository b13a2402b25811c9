import assert from "node:assert/strict";
import { test } from "node:test";
import { scoreCalls } from "../../../src/cli/evals/calls.ts";
import { scoreRetrieval } from "../../../src/cli/evals/retrieval.ts";
import { runTask } from "../../../src/cli/evals/run.ts";
import { summaryOf } from "../../../src/cli/evals/statistics.ts";
import { builtinTools, createHarness, scriptedModel } from "../../../src/index.ts";
import { bridle, jsonLines } from "../../support/cli.ts";
import { scratch } from "../../support/folder.ts";
import { boom, calls } from "../../support/harness.ts";

const call = (word) => ({ name: word[0], arguments: word[1] ? { n: word[1] } : {} });
const scored = (expected, made) =>
  scoreCalls(...[expected, made].map((text) => text.split(" ").filter(Boolean).map(call)));

test("each error is counted once, under its kind", () => {
  const rows = [
    ["a1 b1", "b1 a1", "2 0 0 0 0 0"],
    ["a1", "b1", "0 1 0 0 0 0"],
    ["a1", "a2", "0 0 1 0 0 0"],
    ["a1 b1", "a1", "1 0 0 0 1 0"],
    ["a1", "a1 a1 a1", "1 0 0 0 0 2"],
    ["a a1", "a1 a2", "2 0 0 0 0 0"],
    ["", "a1", "0 1 0 0 0 0"],
  ];
  for (const [expected, made, counts] of rows)
    assert.equal(Object.values(scored(expected, made)).join(" "), counts, `${expected} / ${made}`);
});

test("the layers of retrieval are scored apart", () => {
  const passage = (id, grade) => ({ id, file: `${id}.md`, grade });
  const ranked = [
    passage("X-1"),
    passage("A-1", "MUST"),
    ...["X-2", "X-3", "X-4", "B-1"].map((id) => passage(id)),
  ];
  const observed = {
    ranked,
    conflicted: [ranked[1], ranked[5]],
    supplied: ranked.slice(0, 2),
    answer: "So [A-1, X-1] and [B-1].",
  };
  assert.deepEqual(scoreRetrieval(["A-1", "B-1.md"], observed), {
    ...{ recall: 0.5, reciprocalRank: 0.5, needsProhibition: 1, prohibitionFirst: 0 },
    ...{
      needed: 2,
      reached: 1,
      conflicts: 1,
      neededCited: 1,
      citations: 3,
      decorative: 2,
      empty: 0,
    },
  });
});

test("trials add up", () => {
  const { passRate, calls, retrieval } = summaryOf([
    { passed: true, calls: scored("a1 b1", "a1 b1"), retrieval: { recall: 1, reciprocalRank: 1 } },
    {
      passed: false,
      calls: scored("a1 b1", "a1 c1 a1"),
      retrieval: { recall: 0.5, reciprocalRank: 0.25 },
    },
  ]);
  assert.deepEqual(
    [passRate, calls.accuracy, retrieval.recallAtK, retrieval.mrr],
    [0.5, 3 / 5, 0.75, 0.625],
  );
});

test("a task that crashes has failed", async () => {
  assert.equal((await runTask({ prompt: "x", answer: "y" }, boom)).problem, "crashed: boom");
});

const write = { name: "write_file", arguments: { path: "a" } };
const TASKS = [
  {
    scenario: "files",
    prompt: "w",
    calls: [write],
    script: [calls(["write_file", { path: "a", content: "" }]), { text: "ok" }],
  },
  {
    scenario: "files",
    prompt: "r",
    files: { b: "B" },
    answer: "b",
    script: [calls(["read_file", { path: "b" }]), { text: "B" }],
  },
  {
    scenario: "rules",
    prompt: "refund?",
    documents: ["R-1"],
    script: [{ text: "No [R-1]." }],
  },
  { scenario: "rules", prompt: "x", documents: ["R-1"], answer: "y", script: [] },
];

test("eval runs in scratch workspaces, measures the gain, and has a threshold", async (t) => {
  const folder = scratch(t, {
    t: jsonLines(TASKS),
    "docs/r.md": "## [MUST] R-1\nNo refunds.",
    c: { knowledge: { eachPrompt: true } },
  });
  const run = (...args) => bridle(folder, ["eval", "t", "--knowledge", "docs", ...args]);
  const { code, all, err } = await run("--json", "--config", "c", "--threshold", "0.8");
  const { overall, comparison } = all("command_output")[0].report;
  assert.deepEqual(
    [code, overall.passRate, overall.retrieval.reached, comparison.scenarios.rules.gain],
    [1, 0.75, 1, 0.5],
  );
  assert.match(err, /task 4 of 4/);
  assert.deepEqual(
    [folder.get("a"), (await bridle(folder, ["sessions"])).out],
    [undefined, "There are no sessions yet.\n"],
  );

  const against = await run("--against", "c");
  assert.equal(against.code, 0);
  assert.match(against.out, /rules +0\/2 +1\/2 +-50 .*WORSE.*The model is scripted/s);
});

test("a bad task file is refused with its line", async (t) => {
  const rows = [
    [{ promt: "x" }, /t:2:\d+: .*Did you mean "prompt"/],
    [{ prompt: "x" }, /t:2: this task cannot fail/],
    [{ ...TASKS[1], files: { "../x": "" } }, /t:2:/],
    [{ prompt: "x", filesAfter: { "../x": "" } }, /t:2:/],
    [{ prompt: "x", filesAfter: {} }, /t:2:/],
    [{ prompt: "x", calls: [{ name: "a", status: "refuse" }] }, /Did you mean "refused"/],
  ];
  for (const [task, message] of rows) {
    const { code, err } = await bridle(scratch(t, { t: jsonLines([TASKS[0], task]) }), [
      "eval",
      "t",
    ]);
    assert.equal(code, 2);
    assert.match(err, message);
  }
});

test("a call that the gate stopped is not correct, and 2000 is not 200", async () => {
  const script = [calls(["write_file", { path: "a" }]), { text: "2000" }];
  const setUp = async () => ({
    harness: createHarness({ tools: builtinTools(), model: scriptedModel(script) }),
  });
  assert.equal((await runTask({ prompt: "x", calls: [write] }, setUp)).problem, "1 wrongArguments");
  assert.equal((await runTask({ prompt: "x", answer: "200" }, setUp)).passed, false);
});

/** Runs tasks in which a scripted model makes one call and says that it is done. */
async function problemsOf(t, rows, ...flags) {
  const tasks = rows.map(([made, expectation]) => ({
    prompt: "x",
    files: { a: "one two", "d/b": "" },
    script: [{ calls: [made] }, { text: "Done." }],
    ...expectation,
  }));
  const { all } = await bridle(scratch(t, { t: jsonLines(tasks) }), [
    "eval",
    "t",
    "--json",
    ...flags,
  ]);
  return all("command_output")[0].report.trials.map(({ problem }) => problem ?? "passed");
}
const edit = (old) => ({ name: "edit_file", arguments: { path: "a", old, new: "1" } });

test("a call that was refused or failed is correct only if the task expects that", async (t) => {
  const missing = { name: "read_file", arguments: { path: "absent" } };
  const rows = [
    [edit("one"), { calls: [edit("one")] }],
    [edit("one"), { calls: [{ ...edit("one"), status: "refused" }] }],
    [missing, { calls: [missing] }],
    [missing, { calls: [{ ...missing, status: "failed" }] }],
  ];
  assert.deepEqual(await problemsOf(t, rows, "--mode", "plan"), [
    "1 wrongStatus",
    "passed",
    "1 wrongStatus",
    "passed",
  ]);
  assert.deepEqual(await problemsOf(t, rows.slice(0, 2)), ["passed", "1 wrongStatus"]);
});

test("a task can state what files must hold afterwards", async (t) => {
  const rows = [
    [edit("one"), { filesAfter: { a: "1 two", "d/b": "", c: null } }, "passed"],
    [edit("one"), { filesAfter: { a: ["two", "1"] } }, "passed"],
    [edit("one"), { filesAfter: { a: "1" } }, 'a should hold "1", and holds "1 two"'],
    [edit("six"), { filesAfter: { a: ["1"] } }, 'a should hold ["1"], and holds "one two"'],
    [edit("one"), { filesAfter: { a: null } }, "a should not exist"],
    [edit("one"), { filesAfter: { c: [] } }, "there is no file c"],
    [edit("one"), { filesAfter: { d: "" } }, "there is no file d"],
  ];
  assert.deepEqual(
    await problemsOf(t, rows),
    rows.map((row) => row[2]),
  );
});

test("a call that fits two expectations goes to the one that has no other", () => {
  const named = (input) => ({ name: "s", arguments: input });
  const made = [named({ path: "a", pattern: "x" }), named({ path: "a", pattern: "y" })];
  for (const order of [made, made.toReversed()]) {
    assert.equal(scoreCalls([named({ path: "a" }), named({ pattern: "x" })], order).correct, 2);
  }
});

test("an answer's words are whole in any script that has spaces", async () => {
  for (const [text, answer, passed] of [
    ["никогда", "да", false],
    ["Да, конечно", "да", true],
    ["エラー404です", ["エラー", "404"], true],
    ["ລາຄາ200ກີບ", "200", true],
    ["síntoma", "sí", false],
    ["Si\u0301.", "sí", true],
    ["可以退款200元", ["退款", "200"], true],
  ]) {
    const setUp = async () => ({ harness: createHarness({ model: scriptedModel([{ text }]) }) });
    assert.equal((await runTask({ prompt: "x", answer }, setUp)).passed, passed, text);
  }
});
