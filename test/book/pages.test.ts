import assert from "node:assert/strict";
import { test } from "node:test";
import { markdownOf, rowsOf } from "../../lessons/book/annotate.ts";
import { readLf } from "../../lessons/course/files.ts";
import { PARTS } from "../../src/harness.ts";

test("a comment on lines of its own starts a row, and no line of code is lost", () => {
  const lines = ["/**", " * Why.", " */", "a();", "", "  // How.", "  b(); // c", "/** x */ d();"];
  assert.deepEqual(rowsOf(lines), [
    { comment: ["", "Why.", ""], code: [3] },
    { comment: ["How."], code: [6, 7] },
  ]);
});

test("a comment's text stays text, and its diagram stays as it was drawn", () => {
  const comment = ["Drops <think> and `a_b<c>`.", "", "  a ──▶ b"];
  assert.equal(markdownOf(comment), "Drops \\<think> and `a_b<c>`.\n\n      a ──▶ b");
});

const labelsIn = (file) => [...readLf(file).matchAll(/>([\w-]+)<\/text>/g)].map(([, text]) => text);

test("the picture of the parts has the product's list", () => {
  assert.deepEqual(
    labelsIn("lessons/kernel/parts.svg"),
    PARTS.map(({ name }) => name),
  );
});

test("the picture of the stages has each place for a part's steps, in order", () => {
  const list = /compose<.*/s.exec(readLf("src/kernel/call/pipeline.ts"))[0];
  const places = [...list.matchAll(/all\("(\w+)"\)|(limit)s\.map\(\(\{ check/g)];
  const names = places.map(([, stage, limit]) => stage ?? limit);
  assert.equal(names.length, 5);
  assert.deepEqual(
    labelsIn("lessons/kernel/stages.svg").filter((label) => names.includes(label)),
    names,
  );
});
