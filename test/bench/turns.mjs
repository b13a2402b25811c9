// The harness's own time for a turn: an instant model proposes one call, and an instant tool answers.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Agent, createAssistantMessageEventStream } from "../peers/pi.mjs";
import { bundle } from "../support/bundle.mjs";
import { built, figure, interleaved, ROOT, row, timed, us } from "./measure.mjs";

const { createHarness, fileJournal } = await built("index");
const kernel = await import((await bundle([`${ROOT}test/bench/kernel.mjs`]))[0]);
const schema = { type: "object", properties: { n: { type: "integer" } }, required: ["n"] };
const described = { name: "step", description: "Takes a step." };

async function bridle(turns, { journal, risk = "L1", flow, keep, create = createHarness } = {}) {
  let [asked, ran] = [0, 0];
  const model = {
    name: "instant",
    async stream() {
      const call = { type: "call", id: `c${asked}`, name: "step", arguments: `{"n":${asked}}` };
      return {
        blocks: [asked++ < turns ? call : { type: "text", text: "Done." }],
        usage: { input: 1, output: 1 },
      };
    },
  };
  // With `flow`, each result is untrusted, and each call goes to a destination that must be checked.
  const sending = flow && { untrusted: true, access: () => ({ sends: ["staff@shop.example"] }) };
  const permissions = flow ? { destinations: ["*@shop.example"] } : undefined;
  const tools = [
    { ...described, inputSchema: schema, risk, run: () => `step ${ran++}`, ...sending },
  ];
  // A window without end, so that the history really grows, as the peer's does.
  const harness = create({
    tools,
    model,
    journal,
    settings: { maxTurns: turns + 1, contextWindow: 1e9, permissions },
  });
  const ms = await timed(() => harness.run("go"));
  assert.equal(ran, turns);
  if (keep) keep.push(harness);
  else await harness.close();
  return (ms * 1000) / turns;
}

async function pi(turns) {
  let [asked, ran] = [0, 0];
  const usage = { input: 1, output: 1, cacheRead: 0, cacheWrite: 0, totalTokens: 2, cost: {} };
  function streamFn() {
    const call = {
      type: "toolCall",
      id: `c${asked}`,
      name: "step",
      arguments: JSON.parse(`{"n":${asked}}`),
    };
    const [content, reason] =
      asked++ < turns ? [[call], "toolUse"] : [[{ type: "text", text: "Done." }], "stop"];
    const stream = createAssistantMessageEventStream();
    stream.push({
      type: "done",
      reason,
      message: { role: "assistant", content, usage, stopReason: reason },
    });
    return stream;
  }
  const execute = async () => ({ content: [{ type: "text", text: `step ${ran++}` }], details: {} });
  const agent = new Agent({
    streamFn,
    initialState: { tools: [{ ...described, parameters: schema, execute }] },
  });
  const ms = await timed(() => agent.prompt("go"));
  assert.equal(ran, turns);
  return (ms * 1000) / turns;
}

const { alone, whole, theirs } = await interleaved(
  31,
  {
    alone: () => bridle(1000, { create: kernel.createHarness }),
    whole: () => bridle(1000),
    theirs: () => pi(1000),
  },
  5,
);
for (const [measure, ours, bar] of [
  ["A turn of the kernel alone, in a run of 1,000", alone, 1],
  ["A governed turn in memory, in a run of 1,000", whole, 1.25],
]) {
  row(measure, us(ours), "pi-agent-core", us(theirs), ours / theirs, ["<=", bar]);
}

const { short, long } = await interleaved(9, {
  short: () => bridle(1000, { flow: true }),
  long: () => bridle(10_000, { flow: true }),
});
const withFlow = "A turn with `flow` on, in a run of 10,000";
row(withFlow, us(long), "in a run of 1,000", us(short), long / short, ["<=", 1.3]);

async function bytesKept(turns) {
  const keep = [];
  const heap = () => globalThis.gc() ?? process.memoryUsage().heapUsed;
  const before = heap();
  await bridle(turns, { keep });
  return ((heap() - before) * keep.length) / turns;
}
const memory = await interleaved(3, {
  short: () => bytesKept(10_000),
  long: () => bytesKept(100_000),
});
row(
  "Memory kept for a turn, in a run of 100,000",
  `${figure(memory.long)} B`,
  "in a run of 10,000",
  `${figure(memory.short)} B`,
  memory.long / memory.short,
  ["<=", 1.3],
);

async function onDisk(risk) {
  const folder = mkdtempSync(join(tmpdir(), "bridle-bench-"));
  return bridle(300, { risk, journal: fileJournal(folder) }).finally(() =>
    rmSync(folder, { recursive: true }),
  );
}
const { bare, ...costs } = await interleaved(7, {
  bare: () => bridle(300),
  reads: () => onDisk("L1"),
  writes: () => onDisk("L2"),
});
for (const [name, cost] of Object.entries(costs))
  row(
    `A turn that ${name}, on the file journal`,
    us(cost),
    "with no journal",
    us(bare),
    cost / bare,
  );
