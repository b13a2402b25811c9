import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { firstFailure } from "../../lessons/course/stages/checker.ts";
import { programFrom, solutionAt } from "../../lessons/course/stages/cut.ts";
import { observe } from "../../lessons/course/stages/observe.ts";
import { refreshedStage } from "../../lessons/course/stages/pages.ts";
import { allRules, FOLDER, textOf } from "../../lessons/course/stages/rules.ts";
import { STAGES } from "../../lessons/course/stages/stages.ts";
import { wasKilled } from "../../lessons/course/stages/try.ts";
import { inScratch } from "../../lessons/course/transcript.ts";
import { ROOT } from "../../lessons/kit/folders.ts";
import { WRONG } from "./wrong-stages.ts";

const failureOf = async (source, stage = 1, limitMs = undefined) =>
  (await firstFailure(await programFrom(source), STAGES[stage - 1].checks, limitMs))?.explanation ??
  "It passed.";

test("an empty file fails stage 1, with the rule, the input, the expected and the actual", async () => {
  assert.match(
    await failureOf(""),
    /Rule 3 of stage 1:.*returns its argument.*Input:.*> echo .*Expected:.*say "a.*Actual:.*\(nothing\)/s,
  );
});

test("the last cut is the whole solution, which imports only from Node", () => {
  const whole = textOf("solution.ts");
  assert.equal(solutionAt(STAGES.length), whole);
  assert.doesNotMatch(whole, /^import .* from "(?!node:)/m);
});

for (const [index, { page }] of STAGES.entries()) {
  const stage = index + 1;
  test(`the solution at stage ${stage} passes it`, async () => {
    assert.equal(await failureOf(solutionAt(stage), stage), "It passed.");
  });

  test(`${page} shows the real code and output, and its links lead to files`, async () => {
    const text = textOf(page);
    const fresh = await refreshedStage(page);
    assert.equal(text, fresh, "The page is out of date: npm run stages -- --pages");
    for (const [, path] of text.replace(/^```.*?^```/gms, "").matchAll(/\]\(([^)]+)\)/g)) {
      assert.ok(existsSync(join(FOLDER, path)), path);
    }
  });
}

test("a program that never ends is stopped", async () => {
  const source = 'process.on("SIGTERM", () => {}); setInterval(() => {}, 1000);';
  assert.match(await failureOf(source, 1, 100), /It still ran after 0.1 s/);
});

test("a program that prints without end is stopped, and little of that is shown", async () => {
  const failure = await failureOf('setInterval(() => console.log("again\\n".repeat(50_000)));');
  assert.match(failure, /It kept printing/);
  assert.ok(failure.length < 2_000);
});

test("a program that asks the model without end is stopped", async () => {
  const source = solutionAt(2).replace("turn <= MAX_TURNS", "true");
  const start = { lines: ["Read every order."], model: "scripted" };
  const { trouble } = await observe(await programFrom(source), [start]);
  assert.match(trouble, /It kept asking the model/);
});

test("a program that throws has its error shown", async () => {
  assert.match(await failureOf('throw new Error("my own bug");'), /exit code 1.*my own bug/s);
});

test("a program that posts to the wrong path is told which path it used", async () => {
  const source = solutionAt(2).replace("/chat/completions", "/v1$&");
  assert.match(await failureOf(source, 2), /a POST to \/v1\/v1\/chat.*already ends in \/v1/);
});

test("every numbered rule has a check at its own stage, and a wrong answer", () => {
  const rules = [...allRules().keys()];
  assert.deepEqual(
    Object.keys(WRONG).filter((rule) => WRONG[rule].length > 0),
    rules,
  );
  for (const [index, { checks }] of STAGES.entries()) {
    const checked = [...new Set(checks.map(({ rule }) => rule))].sort();
    assert.deepEqual(
      checked,
      rules.filter((rule) => rule.startsWith(`${index + 1}.`)),
    );
  }
});

test("a solution with CRLF line ends is cut in the same places", () =>
  inScratch(async (folder) => {
    writeFileSync(join(folder, "solution.ts"), textOf("solution.ts").replaceAll("\n", "\r\n"));
    assert.equal(solutionAt(3, folder), solutionAt(3));
  }));

test("a kill is recognised without a signal, and a crash is not taken for one", () => {
  assert.equal(wasKilled(1, ["pay_supplier {}"]), true);
  assert.equal(wasKilled(1, ["call_bank {}"]), false);
});

/** Runs `work` in a folder that has the solution of stage 1 as mine.mjs, and an empty empty.mjs. */
function withCommand(work) {
  return inScratch(async (cwd, env) => {
    const [built] = await programFrom(solutionAt(1));
    writeFileSync(join(cwd, "mine.mjs"), readFileSync(built));
    writeFileSync(join(cwd, "empty.mjs"), "");
    const main = ["--import", "tsx", join(ROOT, "lessons/course/stages/main.ts")];
    const options = { cwd: ROOT, env: { ...env, INIT_CWD: cwd }, encoding: "utf8" };
    await work({
      at: (name) => join(cwd, name),
      stages: (...args) => spawnSync(process.execPath, [...main, ...args], options),
      start: (...args) => spawn(process.execPath, [...main, ...args], options),
    });
  });
}

test("a check begins at the first open stage, and keeps part two's progress", () =>
  withCommand(async ({ at, stages }) => {
    const loop = { passed: true, hints: 2 };
    writeFileSync(at("progress.json"), JSON.stringify({ version: 1, lessons: { loop } }));
    assert.match(stages("mine.mjs").stdout, /^✓ 1.*\n✗ 2/);
    assert.match(stages("mine.mjs").stdout, /^Starting at stage 2.*\n\n✗ 2/);
    stages("--hint", "mine.mjs");
    assert.match(
      stages("--hint", "mine.mjs").stdout,
      /^Stage 2.*\nHint 1 of 3.*\nHint 2 of 3.*\n$/,
    );
    assert.deepEqual(JSON.parse(readFileSync(at("progress.json"), "utf8")).lessons.loop, loop);
  }));

test("a stage is not reported as passing while an earlier one is broken", () =>
  withCommand(async ({ at, stages }) => {
    const [built] = await programFrom(solutionAt(3).replace("({ text }) => text", '() => ""'));
    writeFileSync(at("mine.mjs"), readFileSync(built));
    const lessons = {
      "stage 1 of mine.mjs": { passed: true },
      "stage 2 of mine.mjs": { passed: true },
    };
    writeFileSync(at("progress.json"), JSON.stringify({ version: 1, lessons }));
    const { stdout, status } = stages("mine.mjs");
    assert.match(stdout, /^✗ 1[^✓]*$/);
    assert.equal(status, 1);
  }));

test("several files give a table, and a file of another kind gets one sentence", () =>
  withCommand(async ({ at, stages }) => {
    writeFileSync(at("mine.py"), "print(1)");
    const sentence = "mine.py is not a JavaScript or TypeScript file, such as harness.ts.";
    assert.equal(stages("mine.py").stderr, `${sentence}\n`);
    const { stdout } = stages("mine.mjs", "mine.py", "empty.mjs");
    assert.match(
      stdout,
      /mine.mjs +1 of 8 +rule 2.2.*\nmine.py +0 of 8 +mine.py is not.*\nempty.mjs +0 of 8 +rule 1.3/,
    );
    assert.ok(!existsSync(at("progress.json")));
  }));

test("--watch checks again after a save", { timeout: 120_000 }, () =>
  withCommand(async ({ at, start }) => {
    const child = start("--watch", "empty.mjs");
    let screen = "";
    child.stdout.on("data", (chunk) => {
      screen += chunk;
    });
    try {
      while (!screen.includes("Watching")) await once(child.stdout, "data");
      writeFileSync(at("empty.mjs"), 'console.log("saved again");');
      while (!screen.includes("saved again")) await once(child.stdout, "data");
    } finally {
      child.kill();
    }
  }),
);
