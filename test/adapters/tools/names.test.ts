import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { builtinTools } from "../../../src/index.ts";
import { scratch } from "../../support/folder.ts";
import { setUp } from "../../support/harness.ts";

function open(t, files) {
  const { dir: workspace } = scratch(t, files);
  const settings = { mode: "auto" };
  const { harness } = setUp({ tools: builtinTools({ workspace }), workspace, settings });
  const call = async (name, input) => (await harness.call(name, input)).output;
  return { call, names: () => readdirSync(workspace) };
}

test("reading, writing and listing all find a name that was retyped", async (t) => {
  for (const [real, typed] of [
    ["第3季度report.md", "第 3 季度 report.md"],
    ["报告（1）.md", "报告 (1).md"],
    ["plan[2].md", "plan［2］.md"],
    ["cafe\u0301.md", "café.md"],
    ["at\u202f9.md", "at 9.md"],
  ]) {
    const { call, names } = open(t, { [real]: "text" });
    for (const input of [["read_file"], ["write_file", { content: "new" }]]) {
      const output = await call(input[0], { path: typed, ...input[1] });
      assert.equal(JSON.parse(/Did you mean (".*")/.exec(output)[1]), real);
    }
    assert.deepEqual(names(), [real]);
    assert.equal(await call("list_files", { pattern: typed.replace(".md", "*") }), real);
  }
});

test("a space between Latin letters makes another name", async (t) => {
  const { call } = open(t, { "ab.md": "" });
  assert.match(await call("write_file", { path: "a b.md", content: "" }), /^Created/);
});

test("an edit that misses by its punctuation is shown that place, even in a long line", async (t) => {
  const long = `${"前面的话。".repeat(200)}你好，世界！`;
  const { call } = open(t, { "a.md": `标题\n\n${long}\n` });
  const output = await call("edit_file", { path: "a.md", old: "你好, 世界!", new: "" });
  assert.match(output, /nearest is line 3: .*你好，世界！/);
});
