// What must not grow faster than its input: reopening, closing, a rate limit and command rules.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { built, figure, interleaved, ms, ROOT, row, timed, us } from "./measure.mjs";

const { createHarness, fileJournal } = await built("index");
const folder = fs.mkdtempSync(join(tmpdir(), "bridle-bench-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));
const step = { name: "step", description: "", inputSchema: {}, risk: "L1", idempotent: true };

/** The peak memory, in MB, of a process that opens a session with this many results of 50 kB. */
async function reopening(calls) {
  const harness = createHarness({
    journal: fileJournal(folder),
    tools: [{ ...step, run: () => "word ".repeat(10_000) }],
  });
  for (let n = 0; n < calls; n++) await harness.session(`s${calls}`).call("step");
  await harness.close();
  const source = `import { createHarness, fileJournal } from ${JSON.stringify(`${ROOT}dist/index.js`)};
    await createHarness({ journal: fileJournal(".") }).session("s${calls}").close();
    console.log(process.resourceUsage().maxRSS);`;
  // A process starts with its parent's peak as its own, so a small shell stands between.
  const command = ["-c", '"$@"; exit', "sh", process.execPath, "--input-type=module", "-e", source];
  return (Number(execFileSync("sh", command, { cwd: folder })) * 1024) / 1e6;
}
const [less, more] = [await reopening(1000), await reopening(10_000)];
const megabytes = (value) => `${figure(value)} MB`;
row(
  "Peak memory: reopening a journal of 500 MB",
  megabytes(more),
  "of 50 MB",
  megabytes(less),
  more / less,
  ["<=", 2],
);

async function compare(measure, comparedWith, show, bar, work, size) {
  const { small, large } = await interleaved(3, {
    small: () => work(size / 10),
    large: () => work(size),
  });
  row(measure, show(large), comparedWith, show(small), large / small, ["<=", bar]);
}

async function closing(sessions) {
  const harness = createHarness();
  for (let n = 0; n < sessions; n++) harness.session(`s${n}`);
  return timed(() => harness.close());
}
await compare("Closing 20,000 sessions", "2,000", ms, 20, closing, 20_000);

async function limited(calls) {
  const rateLimit = { calls: 1e6, perMs: 3_600_000 };
  const harness = createHarness({ tools: [{ ...step, rateLimit, run: () => "" }] });
  const all = await timed(async () => {
    for (let n = 0; n < calls; n++) assert.equal((await harness.call("step")).status, "ok");
  });
  return (all * 1000) / calls;
}
await compare("A call under a rate limit, among 20,000", "among 2,000", us, 1.5, limited, 20_000);

function ruled(rules) {
  const deny = Array.from({ length: rules }, (_, n) => `program${n} push *`);
  const settings = JSON.stringify({ permissions: { commands: { deny } } }, null, 2);
  fs.writeFileSync(join(folder, "rules.json"), settings);
  const env = { ...process.env, BRIDLE_HOME: join(folder, "home") };
  const options = { cwd: folder, env, input: `run_command {"command":"program${rules - 1} push"}` };
  const args = [`${ROOT}dist/main.js`, "--config", "rules.json"];
  return timed(() => assert.match(String(execFileSync(process.execPath, args, options)), /denied/));
}
await compare("The command line, with 20,000 command rules", "with 2,000", ms, 10, ruled, 20_000);
