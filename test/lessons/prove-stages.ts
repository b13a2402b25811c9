/** The slow proofs of part one, for CI: Bridle itself, every cut, and the wrong answers. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { firstFailure } from "../../lessons/course/stages/checker.ts";
import { programFrom, solutionAt } from "../../lessons/course/stages/cut.ts";
import { checksFor } from "../../lessons/course/stages/program.ts";
import { STAGES } from "../../lessons/course/stages/stages.ts";
import { inScratch } from "../../lessons/course/transcript.ts";
import { ROOT } from "../../lessons/kit/folders.ts";
import { programOf } from "../support/bundle.mjs";
import { WRONG } from "./wrong-stages.ts";

const checksAt = (index: number) => STAGES[index]?.checks ?? [];

for (const index of STAGES.keys()) {
  test(`src/main.ts passes stage ${index + 1}`, async () => {
    const bridle = join(ROOT, "src/main.ts");
    const failure = await firstFailure(await programOf(bridle), checksFor(bridle, index));
    assert.ok(!failure, failure?.explanation);
  });

  test(`the whole solution passes stage ${index + 1}, even if it prints CRLF`, async () => {
    const crlf =
      'console.log = (text) => process.stdout.write((text + "\\n").replaceAll("\\n", "\\r\\n"));';
    const failure = await firstFailure(
      await programFrom(crlf + solutionAt(STAGES.length)),
      checksAt(index),
    );
    assert.ok(!failure, failure?.explanation);
  });

  if (index === 0) continue;
  test(`the solution at stage ${index} fails the next stage`, async () => {
    assert.ok(await firstFailure(await programFrom(solutionAt(index)), checksAt(index)));
  });
}

describe("a rule's own checks catch each wrong answer", { concurrency: 3 }, () => {
  for (const [rule, slips] of Object.entries(WRONG)) {
    const stage = Number.parseInt(rule, 10);
    const checks = checksAt(stage - 1).filter((check) => check.rule === rule);
    for (const [mistake, right, wrong] of slips) {
      test(`rule ${rule}: ${mistake}`, async () => {
        const source = solutionAt(stage);
        assert.equal(source.split(right).length, 2, `The solution must have this once: ${right}`);
        const failure = await firstFailure(await programFrom(source.replace(right, wrong)), checks);
        assert.ok(failure, "It passed.");
        assert.equal(failure.rule, rule, failure.explanation);
        assert.doesNotMatch(
          failure.explanation,
          /ReferenceError|SyntaxError/,
          "The change itself is broken.",
        );
      });
    }
  }
});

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
