// A turn in Bridle's governed loop, beside the ungoverned loops of `ai` and OpenAI Agents.
// In each, an instant scripted model proposes one call, a schema checks it, and an instant tool answers.
import assert from "node:assert/strict";
import { agents, agentsModel, ai6, aiModel, z } from "../peers/loops.mjs";
import { built, figure, interleaved, row, timed, us } from "./measure.mjs";

const { createHarness } = await built("index");
const schema = z.object({ n: z.number().int() });
const described = { name: "step", description: "Takes a step." };

// Each sets up a loop, and returns the function that runs it.
const LOOPS = {
  bridle(script, run) {
    const model = {
      name: "instant",
      async stream() {
        const calls = script.shift()?.map(([id, name, input]) => {
          return { type: "call", id, name, arguments: JSON.stringify(input) };
        });
        return {
          blocks: calls ?? [{ type: "text", text: "Done." }],
          usage: { input: 1, output: 1 },
        };
      },
    };
    const tools = [{ ...described, inputSchema: schema, risk: "L1", run }];
    // A window without end, so that the history really grows, as the peers' does.
    const settings = { maxTurns: script.length + 1, contextWindow: 1e9 };
    const harness = createHarness({ tools, model, settings });
    return () => harness.run("go");
  },
  "Vercel ai"(script, execute) {
    const tools = { step: ai6.tool({ ...described, inputSchema: schema, execute }) };
    const stopWhen = ai6.stepCountIs(script.length + 1);
    return () => ai6.generateText({ model: aiModel(script), tools, stopWhen, prompt: "go" });
  },
  "OpenAI Agents"(script, execute) {
    const tools = [agents.tool({ ...described, parameters: schema, execute })];
    const agent = new agents.Agent({ name: "bench", model: agentsModel(script), tools });
    return () => agents.run(agent, "go", { maxTurns: script.length + 1 });
  },
};

async function microsPerTurn(setUp, turns) {
  let ran = 0;
  const script = Array.from({ length: turns }, (_, n) => [[`c${n}`, "step", { n }]]);
  const ms = await timed(setUp(script, () => `step ${ran++}`));
  assert.equal(ran, turns);
  return (ms * 1000) / turns;
}

// The warm-up is 5,000 turns, as against pi-agent-core, so that V8 has compiled both loops.
// A run of 1,000 turns takes the peers up to minutes, so it has to be asked for, and has one round.
const RUNS = [[100, 15, 50], ...(process.env.BENCH_LONG ? [[1000, 1, 0]] : [])];
// OpenAI Agents comes last. It turns on Node's async hooks, which slow every promise from then on.
for (const name of ["Vercel ai", "OpenAI Agents"]) {
  for (const [turns, rounds, warmUps] of RUNS) {
    const pair = {
      ours: () => microsPerTurn(LOOPS.bridle, turns),
      theirs: () => microsPerTurn(LOOPS[name], turns),
    };
    const { ours, theirs } = await interleaved(rounds, pair, warmUps);
    const measure = `A governed turn in memory, in a run of ${figure(turns)}`;
    row(measure, us(ours), name, us(theirs), ours / theirs, ["<=", 0.2]);
  }
}
