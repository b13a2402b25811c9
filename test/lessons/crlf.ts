/** `npm run check -- crlf`: the course's runners, in the last commit as Git on Windows checks it out. */
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { ROOT } from "../../lessons/kit/folders.ts";

const clone = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "bridle-crlf-")));
process.on("exit", () => fs.rmSync(clone, { recursive: true, force: true }));
execFileSync("git", ["clone", "--quiet", "--config", "core.autocrlf=true", ROOT, clone]);
fs.symlinkSync(join(ROOT, "node_modules"), join(clone, "node_modules"));

const read = (path: string): string => fs.readFileSync(join(clone, path), "utf8");
const load = (path: string) => import(pathToFileURL(join(clone, path)).href);
assert.match(read("src/kernel/breaker.ts"), /\r\n/, "The clone has no CRLF, so it proves nothing.");

/** Runs an npm script in the clone, checks its exit code, and returns what it printed. */
function run(words: string, code = 0): string {
  const { NODE_TEST_CONTEXT: _, LESSON_WORK: __, ...env } = process.env;
  const args = ["run", "--silent", ...words.split(" ")];
  const { status, stdout, stderr } = spawnSync("npm", args, { cwd: clone, env, encoding: "utf8" });
  assert.equal(status, code, `npm run ${words}\n${stdout}${stderr}`);
  return stdout;
}

test("no starter has its solution in it", async () => {
  const { loadLessons } = await load("lessons/course/lessons.ts");
  const { excerpt, starter } = await load("lessons/course/source.ts");
  for (const lesson of await loadLessons()) {
    const text: string = starter(lesson, clone).replace(/\s+/g, " ");
    for (const name of lesson.write) {
      const body = excerpt(lesson.file, name).replace(/^.*?\{\r?\n/s, "");
      assert.ok(text.includes(`{ throw new Error("${name} is not written yet"); }`), name);
      assert.ok(!text.includes(body.replace(/\s+/g, " ")), `${lesson.name} gives ${name} away.`);
    }
  }
});

test("a starter fails and shows only the case that failed, and the solution passes", () => {
  run("lesson start 9");
  const report = run("lesson check 9", 1);
  assert.match(report, /Not yet: .*at lessons\/work\/09-breaker\/breaker\.ts:\d+.*→/s);
  assert.doesNotMatch(report, /test\("/);
  const mine = "lessons/work/09-breaker/breaker.ts";
  const solved = read("src/kernel/breaker.ts").replaceAll('"./', '"../../../src/kernel/');
  fs.writeFileSync(join(clone, mine), solved);
  assert.match(run("lesson check 9"), /^([1-9]\d*) of \1 cases pass/);
});

test("part one's solution passes every stage, and can be cut at a stage", () => {
  assert.match(run("stages -- lessons/from-scratch/solution.ts"), /Every stage passes/);
  assert.ok(run("stages -- --solution 1").length < run("stages -- --solution 2").length);
});

test("the playground builds", () => {
  assert.match(fs.readFileSync(run("playground").trim(), "utf8"), /<script>/);
});
