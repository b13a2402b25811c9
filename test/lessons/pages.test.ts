import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { describe, test } from "node:test";
import "tsx"; // loadLessons imports TypeScript as it runs.
import { anchorOf } from "../../lessons/course/anchor.ts";
import { filesIn, isPage } from "../../lessons/course/files.ts";
import { loadLessons } from "../../lessons/course/lessons.ts";
import { allPages, BLOCK, PAGES_AT_ONCE, refreshed } from "../../lessons/course/pages.ts";
import { inputsOf } from "../../lessons/course/transcript.ts";
import { ROOT } from "../support/cli.ts";
import { closureOf, SRC } from "../support/imports.ts";

const lessons = await loadLessons();
const read = (path) => readFileSync(path, "utf8");

describe("the pages", { concurrency: PAGES_AT_ONCE }, () => {
  for (const page of allPages()) {
    test(`${relative(ROOT, page)} shows the real code and the real output`, async () => {
      assert.equal(
        read(page),
        await refreshed(page, lessons),
        "The page is out of date: npm run check -- pages",
      );
    });
  }
});

test("every link leads to a file, and to a heading in it", () => {
  const pages = ["README.md", ...filesIn("lessons").filter(isPage)];
  for (const page of pages.map((file) => resolve(ROOT, file))) {
    for (const [, path, fragment] of read(page)
      .replace(/^```.*?^```/gms, "")
      .matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]+))?\)/g)) {
      const target = path ? resolve(dirname(page), path) : page;
      assert.ok(existsSync(target), `${page}: ${path}`);
      if (fragment)
        assert.ok(
          read(target)
            .match(/^#+ .*/gm)
            .map(anchorOf)
            .includes(fragment),
          `${page}: #${fragment}`,
        );
    }
  }
});

test("each lesson opens with a failure on the one before, and shows the same input handled", () => {
  for (const { number, page } of lessons.slice(1)) {
    const transcripts = [...read(page).matchAll(BLOCK)].filter(
      ([, , kind]) => kind === "transcript",
    );
    const [, , , first, failure] = transcripts[0];
    const [, , , , handled] = transcripts.find(([, , , words]) => words === String(number));
    assert.equal(first, String(number - 1), page);
    assert.deepEqual(inputsOf(handled), inputsOf(failure), page);
    assert.notEqual(handled, failure, page);
  }
});

test("a lesson imports only what it or an earlier one introduces", () => {
  const met = [];
  for (const { name, main, introduces } of lessons) {
    const used = closureOf(main)
      .filter((file) => file.startsWith(SRC))
      .map((file) => relative(SRC, file));
    met.push(...introduces);
    assert.deepEqual(
      used.filter((file) => !met.some((part) => file.startsWith(part))),
      [],
      name,
    );
    assert.deepEqual(
      introduces.filter((part) => !used.some((file) => file.startsWith(part))),
      [],
      name,
    );
  }
});

test("every example of code or JSON is one that is run", () => {
  for (const page of allPages()) {
    assert.deepEqual(read(page).match(/(?<!-->\n)^```(ts|js|json\w*|markdown)\n.*/gm), null, page);
  }
});
