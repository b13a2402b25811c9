// Searching and listing a repository of 10,000 small files, beside grep and find.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { builtinTools, createHarness } from "bridle-kernel";
import { figure, interleaved, row } from "./measure.mjs";

const workspace = fs.mkdtempSync(join(tmpdir(), "bridle-bench-"));
process.on("exit", () => fs.rmSync(workspace, { recursive: true }));
execFileSync("git", ["init", "-q", "--template=", workspace]);
fs.writeFileSync(join(workspace, ".gitignore"), "node_modules/\n/dist\n*.log\n*.tmp\ncoverage/\n");
const text = Array.from({ length: 20 }, (_, n) => `export const value${n} = f(${n});\n`).join("");
for (let n = 0; n < 1_000; n++) {
  const folder = join(workspace, `package${n % 50}`, `part${n}`);
  fs.mkdirSync(folder, { recursive: true });
  for (let file = 1; file < 10; file++) fs.writeFileSync(join(folder, `file${file}.ts`), text);
  const name = n < 10 ? "key.pem" : n < 30 ? "notes.md" : "file0.ts";
  fs.writeFileSync(join(folder, name), name === "notes.md" ? `${text}needle\n` : text);
}
const settings = { permissions: { paths: { deny: ["*.pem"] } } };
const harness = createHarness({ workspace, settings, tools: builtinTools({ workspace }) });

/** The CPU time of all threads, in ms. */
async function ours(tool, pattern) {
  const before = process.cpuUsage();
  const { output } = await harness.call(tool, { pattern });
  const { user, system } = process.cpuUsage(before);
  assert.match(output, /^(.*notes\.md.*\n){20}\[10 withheld/);
  return (user + system) / 1_000;
}

function theirs(command) {
  const script = `TIMEFORMAT="%3U %3S"; time ${command}`;
  const { stdout, stderr } = spawnSync("bash", ["-c", script], {
    cwd: workspace,
    encoding: "utf8",
  });
  assert.match(stdout, /^(.*notes\.md.*\n){20}$/);
  const [user, system] = stderr.replaceAll(",", ".").split(" ").map(Number);
  return (user + system) * 1_000;
}

for (const [tool, pattern, name, command] of [
  ["search_files", "needle", "grep -r", "grep -rn needle ."],
  ["list_files", "*.md", "find", "find . -name '*.md'"],
]) {
  const { a, b } = await interleaved(15, {
    a: () => ours(tool, pattern),
    b: () => theirs(command),
  });
  const measure = `\`${tool}\` over 10,000 files, CPU time`;
  row(measure, `${figure(a)} ms`, `\`${name}\``, `${figure(b)} ms`, a / b, ["<=", 3]);
}
