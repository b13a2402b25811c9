/** The slow proofs of part one, for CI: the real command line, every cut, and the wrong answers. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { checkStages, firstFailure } from "../../lessons/course/stages/checker.ts";
import { programFrom, solutionAt } from "../../lessons/course/stages/cut.ts";
import { STAGES } from "../../lessons/course/stages/stages.ts";
import { inScratch } from "../../lessons/course/transcript.ts";
import { ROOT } from "../../lessons/kit/folders.ts";
import { programOf } from "../support/bundle.mjs";
import { WRONG } from "./wrong-stages.ts";

for (const [index, stage] of STAGES.entries()) {
  test(`src/main.ts passes stage ${index + 1}`, async () => {
    const failure = await firstFailure(await programOf(join(ROOT, "src/main.ts")), stage);
    assert.ok(!failure, failure);
  });

  test(`the solution at stage ${index + 1} passes that many stages and no more`, async () => {
    const said = [];
    const program = await programFrom(solutionAt(index + 1));
    assert.equal(await checkStages(program, (text) => said.push(text)), index + 1, said.join("\n"));
  });

  test(`stage ${index + 1} has two or more wrong answers`, () => {
    assert.ok(WRONG.filter(([number]) => number === index + 1).length >= 2);
  });
}

for (const [number, mistake, right, wrong] of WRONG) {
  test(`stage ${number} catches a wrong answer: ${mistake}`, async () => {
    const source = solutionAt(number);
    assert.equal(source.split(right).length, 2, `The solution must have this once: ${right}`);
    const program = await programFrom(source.replace(right, wrong));
    const failure = await firstFailure(program, STAGES[number - 1]);
    assert.ok(failure, "It passed.");
    assert.doesNotMatch(failure, /ReferenceError|SyntaxError/, "The change itself is broken.");
  });
}

test("the solution at every stage has sound types and nothing unused", () =>
  inScratch(async (folder) => {
    for (const index of STAGES.keys()) {
      writeFileSync(join(folder, `stage-${index + 1}.mts`), solutionAt(index + 1));
    }
    const config = {
      extends: join(ROOT, "tsconfig.json"),
      compilerOptions: {
        noEmit: true,
        rootDir: ".",
        typeRoots: [join(ROOT, "node_modules/@types")],
      },
      include: ["*.mts"],
    };
    writeFileSync(join(folder, "tsconfig.json"), JSON.stringify(config));
    const tsc = join(ROOT, "node_modules/.bin/tsc");
    const { status, stdout } = spawnSync(tsc, ["-p", folder], { encoding: "utf8" });
    assert.equal(status, 0, stdout);
  }));
