// What must not grow faster than its input: the journal, a search of documents, and memory under a flood.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { built, figure, interleaved, ms, ROOT, row, timed } from "./measure.mjs";

const { createHarness, fileJournal, knowledge } = await built("index");
const folder = fs.mkdtempSync(join(tmpdir(), "bridle-bench-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));

const journal = fileJournal(folder);
function append(name, count) {
  for (let n = 0; n < count; n++)
    journal.append(name, { type: "note_added", text: `note ${n}`, session: name, at: n });
}
for (const [name, count] of [
  ["small", 10_000],
  ["large", 100_000],
])
  append(name, count, journal.open(name));

const resume = (name) => () => timed(() => createHarness({ journal }).session(name).close());
for (const name of ["small", "large"]) journal.close(name);
const resuming = await interleaved(5, { small: resume("small"), large: resume("large") });
row(
  "Resuming 100,000 records",
  ms(resuming.large),
  "10,000 records",
  ms(resuming.small),
  resuming.large / resuming.small,
  ["<=", 13],
);

async function searcher(sections) {
  const workspace = join(folder, `docs${sections}`);
  fs.mkdirSync(workspace);
  for (let file = 0; file < sections / 10; file++) {
    const section = (_, n) =>
      `## [SHOULD] R-${file * 10 + n} v1\nA refund of item${(file * 7 + n) % 500} in region${file % 50}.\n`;
    fs.writeFileSync(join(workspace, `${file}.md`), Array.from({ length: 10 }, section).join(""));
  }
  await sleep(50);
  const harness = createHarness({ workspace, extensions: [knowledge({ folders: [workspace] })] });
  const query = { query: "refund item7 region3" };
  return () =>
    timed(async () =>
      assert.match((await harness.call("search_knowledge", query)).output, /^Passage/),
    );
}
const search = await interleaved(
  15,
  { small: await searcher(1000), large: await searcher(10_000) },
  3,
);
row(
  "A query of 10,000 sections in 1,000 files",
  ms(search.large),
  "1,000 sections in 100 files",
  ms(search.small),
  search.large / search.small,
  ["<=", 13],
);

/** The peak memory of the real command line while it makes one call. */
function peak(name, call, expected) {
  const report =
    "data:text/javascript,process.on('exit',()=>console.log(process.resourceUsage().maxRSS))";
  const options = {
    cwd: join(folder, "docs1000"),
    input: call,
    encoding: "utf8",
    env: { ...process.env, BRIDLE_HOME: join(folder, "home") },
  };
  const command = [process.execPath, "--import", report, `${ROOT}dist/main.js`, "--mode", "auto"];
  // A process starts with its parent's peak as its own, so a small shell stands between.
  const output = execFileSync("sh", ["-c", '"$@"; exit', "sh", ...command], options);
  assert.match(output, expected);
  const megabytes = (Number(output.trim().split("\n").at(-1)) * 1024) / 1e6;
  row(
    `Peak memory: ${name}`,
    `${figure(megabytes)} MB`,
    "a fixed limit",
    "200 MB",
    megabytes / 200,
    ["<=", 1],
  );
}
const flood = "yes a line of ordinary length, as in a log | head -c 1000000000";
peak("a command prints 1 GB", `run_command {"command":"${flood}"}`, /printed 1000000000 bytes/);
for (const [name, filter] of [
  ["lines", "cat"],
  ["one line", "tr -d '\\n'"],
]) {
  execFileSync("sh", ["-c", `(${flood} | ${filter}; echo; echo needle) > big.log`], {
    cwd: join(folder, "docs1000"),
  });
  peak(
    `a search of 1 GB in ${name}`,
    'search_files {"pattern":"needle","path":"big.log"}',
    /needle/,
  );
}
