import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { buildPage, stepNames } from "../../lessons/playground/build.ts";

test("the playground is one file that holds the core and may load nothing", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "playground-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const page = readFileSync(await buildPage(join(folder, "page.html")), "utf8");
  assert.deepEqual(readdirSync(folder), ["page.html"]);
  assert.ok(page.includes("function createHarness("));
  assert.ok(page.includes("default-src 'none'"));
});

test("the steps that the levels switch are in the list in harness.ts", () => {
  for (const step of ["permission.check", "writeAhead", "breaker.check"]) {
    assert.ok(stepNames().includes(step), step);
  }
});
