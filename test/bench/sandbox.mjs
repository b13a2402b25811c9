// What the sandbox and checkpoints add to a command, in a repository of 10,000 files.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { builtinTools, createHarness } from "bridle-kernel";
import { figure, interleaved, row, timed } from "./measure.mjs";

const workspace = fs.mkdtempSync(join(tmpdir(), "bridle-bench-"));
process.on("exit", () => fs.rmSync(workspace, { recursive: true }));
execFileSync("git", ["init", "-q", workspace]);
for (let n = 0; n < 1_000; n++) {
  const folder = join(workspace, `package${n % 50}`, `part${n}`);
  fs.mkdirSync(folder, { recursive: true });
  for (let file = 0; file < 10; file++) {
    fs.writeFileSync(join(folder, n < 10 && file === 0 ? "key.pem" : `file${file}.ts`), "");
  }
}

function command(sandbox, backups, line = "true") {
  const settings = { mode: "auto", permissions: { paths: { deny: ["*.pem"] } } };
  const harness = createHarness({
    workspace,
    settings,
    tools: builtinTools({ workspace, sandbox, backups }),
  });
  const call = () => harness.call("run_command", { command: line });
  return () => timed(async () => assert.equal((await call()).status, "ok"));
}
const { confined, plain } = await interleaved(31, {
  confined: command(true),
  plain: command(false),
});
const added = confined - plain;
row(
  "The sandbox's overhead on a command, with 10,000 files",
  `${figure(added)} ms`,
  "a fixed limit",
  "100 ms",
  added / 100,
  ["<=", 1],
);

const backups = fs.mkdtempSync(join(tmpdir(), "bridle-bench-"));
process.on("exit", () => fs.rmSync(backups, { recursive: true }));
const git = (...args) => execFileSync("git", args, { cwd: workspace });
git("add", ".");
git("-c", "user.name=A", "-c", "user.email=a@shop.example", "commit", "-qm", "All");
const times = await interleaved(31, {
  recorded: command(false, () => backups, "date +%N > log"),
  bare: command(false, undefined, "date +%N > log"),
  status: () => timed(() => git("status", "--porcelain")),
});
const cost = times.recorded - times.bare;
const measure = "What checkpoints add to a command, with 10,000 files";
row(
  measure,
  `${figure(cost)} ms`,
  "`git status`",
  `${figure(times.status)} ms`,
  cost / times.status,
  ["<=", 5],
);
