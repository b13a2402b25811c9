// The refund story and a few tasks on files, with each transcript printed to be read.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { orderTool, refundTool, sampleOrders } from "../../src/cli/commands/demo-shop.ts";
import { runTask } from "../../src/cli/evals/run.ts";
import { readTasks } from "../../src/cli/evals/tasks.ts";
import { builtinTools, createHarness, createModel } from "../../src/index.ts";
import { callsOf, textOf } from "../../src/kernel/record/messages.ts";
import { localPlaces } from "../../src/platform/places.ts";
import { CACHE, here, WINDOW } from "./servers.ts";

const REFUND = "I want my money back for the headphones in order 4812.";
const settings = { maxTurns: 4 };

export async function tellStories(server, id) {
  const options = { baseUrl: `${server.url}/v1`, contextWindow: WINDOW, maxOutputTokens: 100 };
  const model = createModel(`${server.provider}/${id}`, options);

  const orders = sampleOrders();
  const tools = [orderTool(orders), refundTool(orders)];
  const shop = createHarness({ model, tools, settings });
  record(shop, model, "refund", REFUND);
  const session = shop.session("refund", { principal: { customer: 31 } });
  const { reason } = await session.run(REFUND);
  console.log(`  ended: ${reason}`);

  for (const task of readTasks(here("tasks.jsonl"))) {
    const { problem } = await runTask(task, async (_, { workspace }) => {
      // A command would wait for an approval that nobody is there to give.
      const tools = builtinTools({ workspace }).filter(({ name }) => name !== "run_command");
      const harness = createHarness({ model, tools, settings, places: localPlaces(workspace) });
      record(harness, model, task.id, task.prompt);
      return { harness };
    });
    console.log(problem ? `  failed: ${problem}` : "  passed");
  }
}

/** Prints the run, and keeps the model's turns as a file that `--script` replays. */
function record(harness, model, story, prompt) {
  const folder = join(CACHE, "recordings", model.name);
  mkdirSync(folder, { recursive: true });
  let script = "";
  console.log(`\n${model.name}, ${story}: ${prompt}`);
  harness.on("turn_finished", ({ blocks }) => {
    const calls = callsOf(blocks).map(({ name, arguments: text }) => ({ name, arguments: text }));
    const turn = JSON.stringify({
      text: textOf(blocks) || undefined,
      calls: calls.length > 0 ? calls : undefined,
    });
    script += `${turn}\n`;
    writeFileSync(join(folder, `${story}.jsonl`), script);
    console.log(`  model: ${turn}`);
  });
  harness.on("call_finished", ({ status, output }) =>
    console.log(`  ${status}: ${JSON.stringify(output)}`),
  );
  harness.on("note_added", ({ text }) => console.log(`  harness: ${text}`));
}
