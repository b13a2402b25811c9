import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import "tsx"; // loadLessons imports TypeScript as it runs.
import { loadLessons } from "../../lessons/course/lessons.ts";
import { PARTS } from "../../src/harness.ts";

/** The lessons before this one use single modules of the kernel. */
const FIRST = 5;
const lessons = (await loadLessons()).filter(({ number }) => number >= FIRST);
const lists = await Promise.all(lessons.map(partsOf));
const product = PARTS.map(({ name }) => name);

/** A lesson's program starts its REPL when it is imported, so its list is read from its text. */
function partsOf({ main }) {
  const text = readFileSync(main, "utf8");
  const names = /^const parts = \[(.*?)\];/ms.exec(text)[1].match(/\w+/g);
  return Promise.all(
    names.map(async (name) => {
      const [, from] = new RegExp(`^import \\{[^}]*\\b${name}\\b[^}]*\\} from "(.*)"`, "m").exec(
        text,
      );
      return (await import(pathToFileURL(resolve(dirname(main), from)).href))[name].name;
    }),
  );
}

test("each lesson gives its list of parts to the real assembly", () => {
  for (const { main, name } of lessons) {
    assert.match(
      readFileSync(main, "utf8"),
      /= (assemble\(parts, |createKernel\(.*, parts\))/,
      name,
    );
  }
});

test("the list only grows, and keeps the product's order", () => {
  for (const [index, list] of lists.entries()) {
    const sinceThen = [...(lists[index - 1] ?? []), ...list];
    assert.deepEqual(
      list,
      product.filter((name) => sinceThen.includes(name)),
      lessons[index].name,
    );
  }
});

test("the last lesson's list is the product's", () => {
  assert.deepEqual(lists.at(-1), product);
});

test("each page shows the line that adds each of its new parts", () => {
  const namesIn = ({ main }) =>
    /^const parts = \[(.*?)\];/ms.exec(readFileSync(main, "utf8"))[1].match(/\w+/g);
  for (const [index, lesson] of lessons.slice(1).entries()) {
    const before = namesIn(lessons[index]);
    const page = readFileSync(lesson.page, "utf8");
    assert.match(page, /<!-- (change|parts) -->/, lesson.name);
    for (const name of namesIn(lesson).filter((each) => !before.includes(each))) {
      assert.match(page, new RegExp(`^\\+(const parts = .*| +)\\b${name}\\b`, "m"), lesson.name);
    }
  }
});
