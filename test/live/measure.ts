// The gate and the shortlist with a real model, by the runner and the statistics of `bridle eval`.
// The command itself has no flag for a bare loop, or for tools that differ from task to task.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { evalTable } from "../../src/cli/commands/eval-table.ts";
import { runTask } from "../../src/cli/evals/run.ts";
import { reportOn } from "../../src/cli/evals/statistics.ts";
import { createHarness, shortlist } from "../../src/index.ts";
import { callsOf } from "../../src/kernel/record/messages.ts";
import { jsonIn } from "../../src/schema/loose.ts";
import { bareLoop } from "./bare.ts";
import { RAN, SHORTLIST, withBody } from "./bfcl.ts";

const five = () => shortlist({ over: SHORTLIST, size: SHORTLIST });

const SET_UPS = {
  bridle: (parts) => createHarness(parts),
  shortlist: (parts) => createHarness({ ...parts, extensions: [five()] }),
  bare: bareLoop,
};

/** Prints how the set-up `ours` does against `baseline`, with at most `turns` for a task. */
export async function compare({ model, tasks, turns, ours, baseline }) {
  async function trialsOf(name) {
    const trials = [];
    const seen = { repaired: 0, refused: 0, offered: 0, sentBack: 0, rightTool: 0 };
    for (const task of tasks) {
      console.error(`${model.name}, ${name}: task ${trials.length + 1} of ${tasks.length}`);
      trials.push(await trialOf(task, SET_UPS[name], { model, turns, seen }));
    }
    console.log(`${name}, of ${tasks.length} tasks: ${JSON.stringify(seen)}`);
    return trials;
  }
  const trials = await trialsOf(ours);
  const against = { name: baseline, trials: await trialsOf(baseline) };
  const report = reportOn(model.name, trials, against);
  // The list of failures is left out: it is long, and quotes the data.
  console.log(`\n${evalTable({ ...report, trials: [] })}\n`);
}

async function trialOf(task, setUp, { model, turns, seen }) {
  const facts = new Set();
  const trial = await runTask(task, async (_, { workspace }) => {
    const ran = join(workspace, RAN);
    const tools = task.group.map((tool) => withBody(tool, workspace));
    async function stream(request) {
      if (request.tools.some(({ name }) => name === task.tool.name)) facts.add("offered");
      if (!existsSync(ran) && request.turn < turns) return firstCallOf(await model.stream(request));
      if (existsSync(ran) && readFileSync(ran, "utf8").startsWith(`${task.tool.name} `)) {
        facts.add("rightTool");
      }
      return { blocks: [{ type: "text", text: "The measurement ends here." }] };
    }
    const harness = await setUp({ tools, model: { name: model.name, stream } });
    harness.on("*", (event) => {
      if (event.objection) facts.add("sentBack");
      if (event.repairs?.length > 0) facts.add("repaired");
      if (event.type === "call_finished" && event.status === "refused") facts.add("refused");
    });
    return { harness };
  });
  if (trial.problem?.startsWith("crashed")) throw new Error(`${task.id} ${trial.problem}`);
  for (const fact of facts) seen[fact]++;
  return trial;
}

/** Only the first call is scored, so the token cap must not count against a call that was whole. */
function firstCallOf(turn) {
  const [first] = callsOf(turn.blocks);
  return first && jsonIn(first.arguments) ? { blocks: [first] } : turn;
}
