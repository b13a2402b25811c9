import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { firstFailure } from "../../lessons/course/stages/checker.ts";
import { FOLDER, programFrom, solutionAt } from "../../lessons/course/stages/cut.ts";
import { observe } from "../../lessons/course/stages/observe.ts";
import { refreshedStage } from "../../lessons/course/stages/pages.ts";
import { STAGES } from "../../lessons/course/stages/stages.ts";

const failureOf = async (source, stage = 1, limitMs = undefined) =>
  (await firstFailure(await programFrom(source), STAGES[stage - 1], limitMs)) ?? "It passed.";

test("an empty file fails stage 1, with the input, the expected and the actual", async () => {
  assert.match(await failureOf(""), /Input:.*> echo .*Expected:.*say "a.*Actual:.*\(nothing\)/s);
});

test("the last cut is the whole solution, which imports only from Node", () => {
  const whole = readFileSync(join(FOLDER, "solution.ts"), "utf8");
  assert.equal(solutionAt(STAGES.length), whole);
  assert.doesNotMatch(whole, /^import .* from "(?!node:)/m);
});

for (const [index, { page }] of STAGES.entries()) {
  const stage = index + 1;
  test(`the solution at stage ${stage} passes it`, async () => {
    assert.equal(await failureOf(solutionAt(stage), stage), "It passed.");
  });

  test(`${page} shows the real code and output, and its links lead to files`, async () => {
    const text = readFileSync(join(FOLDER, page), "utf8");
    const fresh = await refreshedStage(join(FOLDER, page));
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
  const start = { lines: ["Read every order."], model: true };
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
