// Where a person waits: finding a session, a prompt beside many documents, and a busy service.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate as nextTick, setTimeout as sleep } from "node:timers/promises";
import { built, figure, interleaved, median, ms, ROOT, row, timed } from "./measure.mjs";

const { createHarness, fileJournal, knowledge, scriptedModel } = await built("index");
const base = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "bridle-bench-")));
process.on("exit", () => fs.rmSync(base, { recursive: true }));
const newFolder = () => fs.mkdtempSync(join(base, "f"));
const step = { name: "step", description: "Takes a step.", inputSchema: { type: "object" } };
const steps = (count) => [
  ...Array.from({ length: count }, (_, n) => ({ calls: [{ name: "step", arguments: { n } }] })),
  { text: "Done." },
];

/** Runs `work`, and returns its time and the longest gap between the ticks of a 1 ms timer. */
async function watched(work) {
  let [last, stall] = [performance.now(), 0];
  function tick() {
    stall = Math.max(stall, performance.now() - last);
    last = performance.now();
  }
  const timer = setInterval(tick, 1);
  const whole = await timed(work);
  tick();
  clearInterval(timer);
  return { stall, whole };
}

async function stallRow(measure, rounds, work, bar) {
  const samples = [];
  while (samples.length < rounds) samples.push(await watched(work));
  const share = median(samples.map(({ stall, whole }) => stall / whole));
  const { stall, whole } = samples.find((each) => each.stall / each.whole === share);
  row(measure, ms(stall), "the whole time", ms(whole), share, bar);
}

async function finding() {
  const [workspace, source] = [newFolder(), newFolder()];
  const author = createHarness({
    tools: [{ ...step, risk: "L1", run: ({ n }) => `line ${n} of a result\n`.repeat(100) }],
    model: scriptedModel(steps(30)),
    journal: fileJournal(source, { workspace }),
    settings: { maxTurns: 31 },
  });
  await author.session("s").run("Take thirty steps.");
  await author.close();
  const journal = fs.readFileSync(join(source, "s.jsonl"));
  assert.ok(journal.length >= 100_000, `the journal has only ${journal.length} bytes`);

  const [one, many] = [1, 1000].map((count) => {
    const home = newFolder();
    fs.mkdirSync(join(home, "sessions"));
    for (let n = 0; n < count; n++) fs.writeFileSync(join(home, `sessions/s${n}.jsonl`), journal);
    return home;
  });
  function bridle(home, args, expected, input = "") {
    const options = { cwd: workspace, input, env: { ...process.env, BRIDLE_HOME: home } };
    const start = performance.now();
    const { stdout, stderr } = spawnSync(
      process.execPath,
      [`${ROOT}dist/main.js`, ...args],
      options,
    );
    assert.match(`${stdout}${stderr}`, expected);
    return performance.now() - start;
  }
  const COMMANDS = {
    "`approve`"(home) {
      bridle(home, ["--session", "s0"], /waits/, 'run_command {"command":"expr 700 + 77"}');
      return bridle(home, ["approve"], /^\W*777$/m);
    },
    "`sessions`": (home) => bridle(home, ["sessions"], /s0 .* idle/),
    "`--continue`": (home) => bridle(home, ["--continue"], /31 turns/, "/usage"),
    "`sessions` with no index yet"(home) {
      fs.rmSync(join(home, "sessions/.index"));
      return bridle(home, ["sessions"], /s0 .* idle/);
    },
  };
  for (const [name, run] of Object.entries(COMMANDS)) {
    const [rounds, warmUps, bar] = name.includes("no index") ? [1, 0] : [7, 1, ["<=", 2]];
    const { a, b } = await interleaved(rounds, { a: () => run(many), b: () => run(one) }, warmUps);
    row(`${name}, among 1,000 sessions`, ms(a), "among one", ms(b), a / b, bar);
  }
}

async function documents() {
  function shelf(count) {
    const folder = newFolder();
    for (let n = 0; n < count; n++) {
      fs.mkdirSync(join(folder, `part${n % 50}`), { recursive: true });
      const text = `## [SHOULD] R-${n} v1\nA refund of item${n % 500} in region${n % 50}.\n`;
      fs.writeFileSync(join(folder, `part${n % 50}`, `${n}.md`), text);
    }
    const model = scriptedModel([{ text: "Hello." }]);
    return () =>
      createHarness({ workspace: folder, model, extensions: [knowledge({ folders: [folder] })] });
  }
  const [many, one] = [shelf(5000), shelf(1)];
  await sleep(50);
  const prompt = (make) => () => {
    const harness = make();
    return timed(async () => assert.equal((await harness.run("Hello")).text, "Hello."));
  };
  const { a, b } = await interleaved(31, { a: prompt(many), b: prompt(one) }, 5);
  const measure = "A prompt with 5,000 knowledge files and nothing to retrieve";
  row(measure, ms(a), "with one file", ms(b), a / b, ["<=", 2]);

  await stallRow("The longest stall in the first query of 5,000 knowledge files", 3, async () => {
    const { output } = await many().call("search_knowledge", { query: "item7 region7" });
    assert.match(output, /^Passage/);
  });
}

async function service() {
  const [RUNS, TURNS] = [1000, 10];
  async function stream({ messages }) {
    const n = messages.length >> 1;
    const call = { type: "call", id: `c${n}`, name: "step", arguments: `{"n":${n}}` };
    const blocks = [n < TURNS ? call : { type: "text", text: "Done." }];
    return { blocks, usage: { input: 1, output: 1 } };
  }
  const runAll = (beforeEach) => async () => {
    let [ran, begun, begunAtFirstEnd] = [0, 0, undefined];
    const harness = createHarness({
      tools: [{ ...step, risk: "L2", run: () => `step ${ran++}` }],
      model: { name: "instant", stream },
      journal: fileJournal(newFolder()),
    });
    async function serve(name) {
      const session = harness.session(name);
      assert.equal((await session.run("go")).reason, "done");
      begunAtFirstEnd ??= begun;
      await session.close();
    }
    const runs = [];
    while (begun < RUNS) {
      if (beforeEach && begun % 20 === 0) await beforeEach();
      runs.push(serve(`s${begun++}`));
    }
    await Promise.all(runs);
    assert.deepEqual([ran, begunAtFirstEnd], [RUNS * TURNS, RUNS]);
  };
  const measure = `The longest stall in ${figure(RUNS)} concurrent runs on the file journal`;
  await stallRow(`${measure}, started 20 at a time`, 1, runAll(nextTick), ["<=", 0.05]);
  await stallRow(`${measure}, started in one loop`, 1, runAll(), ["<=", 0.05]);
}

const PARTS = { finding, documents, service };
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) {
  await PARTS[name]();
}
