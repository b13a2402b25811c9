// What the harness is worth to a real model, by the runner and the statistics of `bridle eval`.
// The command itself has no flag for a bare loop, or for tools that differ from task to task.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { evalTable } from "../../src/cli/commands/eval-table.ts";
import { runTask } from "../../src/cli/evals/run.ts";
import { reportOn } from "../../src/cli/evals/statistics.ts";
import { createHarness, createModel, shortlist } from "../../src/index.ts";
import { callsOf } from "../../src/kernel/record/messages.ts";
import { jsonIn } from "../../src/schema/loose.ts";
import { bareLoop } from "./bare.ts";
import { hash, RAN, readLines, SHORTLIST, withBody } from "./bfcl.ts";
import { CACHE, WINDOW } from "./servers.ts";

/** Enough for a usual call of the sample. */
const OUTPUT_TOKENS = 64;

const five = () => shortlist({ over: SHORTLIST, size: SHORTLIST });
const noFinder = { offer: (tools) => tools.filter(({ name }) => name !== "find_tools") };

const SET_UPS = {
  bridle: (parts) => createHarness(parts),
  shortlist: (parts) => createHarness({ ...parts, extensions: [five()] }),
  // This tells the effect of fewer tools from that of the one tool which the shortlist adds.
  "shortlist without find_tools": (parts) =>
    createHarness({ ...parts, extensions: [five(), noFinder] }),
  // It gets Bridle's system prompt, so its first request is Bridle's too.
  bare: async (parts) => bareLoop({ ...parts, system: await systemPrompt() }),
};

/** Prints how the set-up `ours` does against `baseline`, with at most `turns` for a task. */
export async function compare({ server, id, tasks, turns, ours, baseline }) {
  async function trialsOf(name) {
    const model = remembering(server, id);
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
  const report = reportOn(`${server.provider}/${id}`, trials, against);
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
      if (!existsSync(ran) && request.turn < turns) return model.stream(request);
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

/** Keeps each turn on disk. Set-ups share the requests that are the same, and a run can resume. */
function remembering(server, id) {
  const options = {
    baseUrl: `${server.url}/v1`,
    contextWindow: WINDOW,
    maxOutputTokens: OUTPUT_TOKENS,
  };
  const model = createModel(`${server.provider}/${id}`, options);
  const path = join(CACHE, `turns-${server.provider}-${id}.jsonl`);
  const turns = new Map(existsSync(path) ? readLines(path) : []);
  async function stream(request) {
    const { system, tools, messages } = request;
    const shown = tools.map(({ name, description, inputSchema }) => [
      name,
      description,
      inputSchema,
    ]);
    const said = messages.map(({ text, blocks, results }) => text ?? blocks ?? results);
    const key = hash(JSON.stringify([system, shown, said]));
    if (!turns.has(key)) {
      turns.set(key, await untilProse(model, request));
      appendFileSync(path, `${JSON.stringify([key, turns.get(key)])}\n`);
    }
    return firstCallOf(turns.get(key));
  }
  return { name: model.name, stream };
}

/** A turn that begins in prose is an answer and no call, so the rest of it is not waited for. */
async function untilProse(model, request) {
  const stop = new AbortController();
  let text = "";
  function onDelta(delta) {
    if (delta.type === "text_delta") text += delta.text;
    if (/^\s*[\p{L}\p{N}]/u.test(text)) stop.abort();
  }
  try {
    return await model.stream({ ...request, signal: stop.signal }, onDelta);
  } catch (error) {
    if (stop.signal.aborted) return { blocks: [{ type: "text", text }] };
    // A server's failure must not be scored as the model's mistake.
    console.error(`${error.message} Run the command again to resume.`);
    process.exit(1);
  }
}

/** Only the first call is scored, so the token cap must not count against a call that was whole. */
function firstCallOf(turn) {
  const [first] = callsOf(turn.blocks);
  return first && jsonIn(first.arguments) ? { blocks: [first] } : turn;
}

async function systemPrompt() {
  const stream = async ({ system }) => ({ blocks: [{ type: "text", text: system }] });
  return (await createHarness({ model: { name: "echo", stream } }).run("?")).text;
}
