import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as tick } from "node:timers/promises";
import { askOn } from "../../../src/cli/terminal/question.ts";

test("two questions that arrive together are put one at a time, each with its own reply", async () => {
  const shown = [];
  const prompts = [];
  const ask = askOn({
    screen: { endLine() {}, fit: String, line: (text) => shown.push(text.trim()) },
    terminal: { hasKeys: () => false, readLine: () => new Promise((type) => prompts.push(type)) },
  });
  const first = ask({ callId: "a-1", tool: "pay", preview: "$80" }, {});
  const second = ask({ callId: "a-2", tool: "pay", preview: "$800" }, {});

  await tick();
  assert.deepEqual(shown, ["$80", "Run pay?"]);
  prompts[0]("y");
  assert.equal((await first).approved, true);

  await tick();
  assert.deepEqual(shown.slice(2), ["$800", "Run pay?"]);
  prompts[1]("n");
  assert.equal((await second).approved, false);
});

test("a yes in Chinese or in full-width letters approves, and only a whole one does", async () => {
  const replyTo = (typed) =>
    askOn({
      screen: { endLine() {}, fit: String, line() {} },
      terminal: { hasKeys: () => false, readLine: async () => typed },
    })({ callId: "a-1", tool: "pay", preview: "" }, {});
  for (const typed of ["是", "同意。", "ｙ", "ＹＥＳ", "、approve", "／approve"]) {
    assert.equal((await replyTo(typed)).approved, true, typed);
  }
  for (const typed of ["不同意", "是不是太多了", "同意吗？"]) {
    assert.equal((await replyTo(typed)).approved, false, typed);
  }
});
