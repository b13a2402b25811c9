import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../support/cli.ts";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const below = (folder, ending) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => `${folder}/${name}`);
const namesIn = (text, pattern) => [...text.matchAll(pattern)].map(([, name]) => name);

const DECLARATION =
  /^(?:export )?(?:async )?(?:function\*?|const|let|class|interface|type) (\w+)/gm;
const KERNEL = below("src/kernel", ".ts");

/** `FILE NAME` for each excerpt whose name stands in the prose since the block before it. */
function explainedOn(page) {
  const pieces = read(page).split(/<!-- excerpt (.*) -->\n```ts\n[\s\S]*?^```$/m);
  return pieces.flatMap((piece, index) => {
    if (index % 2 === 0) return [];
    const prose = pieces[index - 1];
    const [file, ...names] = piece.split(" ");
    return names.filter((name) => prose.includes(`\`${name}\``)).map((name) => `${file} ${name}`);
  });
}

test("every declaration of the kernel is shown on a page, below prose that speaks of it", () => {
  const explained = new Set(below("lessons/kernel", ".md").flatMap(explainedOn));
  const declared = KERNEL.flatMap((file) =>
    namesIn(read(file), DECLARATION).map((name) => `${file} ${name}`),
  );
  assert.ok(declared.includes("src/kernel/chain.ts judge"));
  assert.deepEqual(
    declared.filter((each) => !explained.has(each)),
    [],
    "Add these to a page of lessons/kernel/, and run: npm run check -- pages kernel",
  );
});

test("each file of the kernel and each part names a lesson that uses it", () => {
  const lessons = readdirSync(join(ROOT, "lessons")).filter((name) => /^\d\d-/.test(name));
  const parts = below("src/governance", "/index.ts");
  for (const file of [...KERNEL, ...parts]) {
    const [opening] = /^\/\*\*.*?\*\//s.exec(read(file));
    const lesson = lessons[Number(/\bLesson (\d+)\./.exec(opening)?.[1]) - 1];
    assert.ok(lesson, `${file} does not say "Lesson N." in its opening comment.`);
    if (!parts.includes(file)) continue;
    const first = lessons.find((name) => read(`lessons/${name}/main.ts`).includes(file));
    assert.equal(lesson, first, file);
  }
});

test("the last page of part one has a row for each function of the solution", () => {
  const page = read("lessons/from-scratch/9-the-kernel.md");
  const solution = read("lessons/from-scratch/solution.ts");
  const names = namesIn(solution, /^(?:async )?(?:function|class) (\w+)/gm);
  assert.ok(names.includes("govern"));
  assert.deepEqual(
    names.filter((name) => !new RegExp(`^\\|[^|]*\`${name}\``, "m").test(page)),
    [],
  );
});

test("the README gives the kernel's size, to within a hundred lines", () => {
  const lines = KERNEL.reduce((sum, file) => sum + read(file).split("\n").length - 1, 0);
  const stated = Number(/in about ([\d,]+) lines/.exec(read("README.md"))[1].replace(",", ""));
  assert.ok(Math.abs(stated - lines) < 100, `The kernel has ${lines} lines.`);
});
