import assert from "node:assert/strict";
import { test } from "node:test";
import "tsx"; // loadLessons imports TypeScript as it runs.
import { loadLessons } from "../../lessons/course/lessons.ts";
import { misfit } from "../../lessons/course/outdated.ts";
import { solution } from "../../lessons/course/source.ts";
import { check, start, workFile } from "../../lessons/course/work.ts";
import { bundle } from "../support/bundle.mjs";
import { launch, ROOT, TSX } from "../support/cli.ts";
import { scratch } from "../support/folder.ts";

const lessons = await loadLessons();

/** The learner's check, without the wait for tsx. The last test here takes the learner's own way. */
async function checked(lesson, work) {
  const swap = { real: ROOT + lesson.file, mine: workFile(lesson, work) };
  const [bundled] = await bundle([ROOT + lesson.test], { swap });
  return check(lesson, work, 300_000, bundled);
}

for (const lesson of lessons) {
  test(`${lesson.name}: the starter fails its check, and the solution passes`, async (t) => {
    const { dir, home } = scratch(t);
    start(lesson, dir);
    assert.equal(misfit(lesson, workFile(lesson, dir)), undefined);
    const { passed, report } = await checked(lesson, dir);
    assert.equal(passed, false);
    assert.match(report, /Not yet: /);
    start(lesson, home, solution);
    assert.match((await checked(lesson, home)).report, /^([1-9]\d*) of \1 cases pass\.$/);
  });
}

test("every starter and every lesson's harness compiles", async (t) => {
  const { dir, put } = scratch(t);
  for (const lesson of lessons) start(lesson, dir);
  const unused = { noUnusedLocals: false, noUnusedParameters: false };
  const config = put("tsconfig.json", {
    extends: `${ROOT}tsconfig.json`,
    compilerOptions: {
      ...unused,
      noEmit: true,
      rootDir: "/",
      typeRoots: [`${ROOT}node_modules/@types`],
    },
    files: [
      ...lessons.flatMap((lesson) => [workFile(lesson, dir), lesson.main]),
      ...["steps", "state", "conversation", "mistakes"].map(
        (name) => `${ROOT}lessons/interlude-${name}/main.ts`,
      ),
      `${ROOT}lessons/course/main.ts`,
    ],
    include: [],
  });
  const { code, out } = await launch(["-p", config], { program: `${ROOT}node_modules/.bin/tsc` });
  assert.equal(code, 0, out);
});

test("a learner's work is run in the lesson, never overwritten, and their progress is kept", async (t) => {
  const folder = scratch(t, {
    "progress.json": { version: 1, lessons: { outcomes: { hints: 1 } } },
  });
  const lesson = (words, input) =>
    launch([...TSX, `${ROOT}lessons/course/main.ts`, ...words.split(" ")], {
      env: { ...process.env, LESSON_WORK: folder.dir },
      input,
    });
  assert.match((await lesson("check 2")).err, /Start it first/);
  await lesson("start 2");
  const mine = folder
    .get("02-outcomes/run-tool.ts")
    .replace(/throw new Error\("outcomeOf.*/, 'return { status: "ok", output: "mine" };');
  folder.put("02-outcomes/run-tool.ts", mine);
  await lesson("start 2");
  assert.match((await lesson("run 2", "get_time")).out, /✓ mine/);
  assert.match(
    (await lesson("check 2")).out,
    /Not yet: a string comes back.*\n {2}expected: .*'hi'.*\n {2}but got: .*'mine'/,
  );
  assert.match((await lesson("hint 2")).out, /Hint 2 of 3[^\n]*\n$/);
  assert.match((await lesson("list")).out, /Outcomes and events +started/);
});

test("work on an exercise that has moved is kept, and its lesson stays passed", async (t) => {
  const old = "export const retry = mine;\n";
  const progress = { version: 1, lessons: { limits: { passed: true } } };
  const folder = scratch(t, { "08-limits/retry.ts": old, "progress.json": progress });
  const lesson = (words) =>
    launch([...TSX, `${ROOT}lessons/course/main.ts`, ...words.split(" ")], {
      env: { ...process.env, LESSON_WORK: folder.dir },
    });
  assert.match((await lesson("check 8")).err, /now in src\/governance\/retry.*lesson start 8/s);
  assert.match((await lesson("start 8")).out, /kept in .*retry\.ts/);
  assert.match((await lesson("check 8")).out, /tryAgain is not written yet/);
  assert.equal(folder.get("08-limits/retry.ts"), old);
  assert.match((await lesson("list")).out, /retries and limits +done/);
});

test("a copy that no longer fits is kept whole, with a message that says how to go on", async (t) => {
  const old = 'import { within } from "../../../src/kernel/gone.ts";\n// my work\n';
  const folder = scratch(t, { "06-approval/approval.ts": old, "05-pipeline/permissions.ts": old });
  const lesson = async (words) =>
    launch([...TSX, `${ROOT}lessons/course/main.ts`, ...words.split(" ")], {
      env: { ...process.env, LESSON_WORK: folder.dir },
    });
  assert.match((await lesson("check 6")).err, /imports src\/kernel\/gone.ts.*lesson start 6/s);
  assert.match((await lesson("run 5")).err, /now in src\/kernel\/chain.ts/);
  assert.match((await lesson("start 6")).out, /kept in .*approval\.earlier\.ts/);
  assert.equal(folder.get("06-approval/approval.earlier.ts"), old);
  assert.match(folder.get("06-approval/approval.ts"), /approval is not written yet/);
});
