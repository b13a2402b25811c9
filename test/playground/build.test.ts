import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { buildPage } from "../../lessons/playground/build.ts";
import { stepNames } from "../../lessons/playground/step-names.ts";

test("the playground is one file that holds the core and may load nothing", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "playground-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const page = readFileSync(await buildPage(join(folder, "page.html")), "utf8");
  assert.deepEqual(readdirSync(folder), ["page.html"]);
  assert.ok(page.includes("function createHarness("));
  assert.ok(page.includes("default-src 'none'"));
});

test("the kernel's steps and the parts' are named in the order in which a call meets them", () => {
  const some = ["gate.step", "judge.first", "retry", "breaker.check", "writeAhead", "results"];
  assert.deepEqual(
    stepNames().filter((step) => some.includes(step)),
    some,
  );
});

test("a step shares its switch only with a repeat of itself", () => {
  const firsts = stepNames().filter((step) => !/\.(recheck|again)$/.test(step));
  const switches = firsts.map((step) => step.split(".")[0]);
  assert.deepEqual([...new Set(switches)], switches);
});
