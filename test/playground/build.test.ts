import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import {
  cpSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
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

test("a checkout with CRLF line ends, under an awkward name, builds the same page", async (t) => {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "play ground #1 游乐场-")));
  t.after(() => rmSync(folder, { recursive: true }));
  const root = fileURLToPath(new URL("../..", import.meta.url));
  for (const path of ["src", "lessons/playground", "package.json", "tsconfig.json"]) {
    cpSync(join(root, path), join(folder, path), { recursive: true });
  }
  for (const name of readdirSync(folder, { recursive: true })) {
    if (!/\.(ts|css|html|json)$/.test(name)) continue;
    const path = join(folder, name);
    writeFileSync(path, readFileSync(path, "utf8").replace(/\r?\n/g, "\r\n"));
  }
  symlinkSync(join(root, "node_modules"), join(folder, "node_modules"), "junction");
  const command = ["--import", "tsx", "lessons/playground/command.ts"];
  const printed = execFileSync(process.execPath, command, { cwd: folder, encoding: "utf8" }).trim();
  assert.equal(printed, join(folder, ".cache", "playground.html"));
  const usual = await buildPage(join(folder, "usual.html"));
  assert.ok(readFileSync(printed).equals(readFileSync(usual)), "the two pages differ");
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
