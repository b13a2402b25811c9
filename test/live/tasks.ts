// Tasks of two to four steps, on files and in the shop, with Bridle and with a bare loop.
// The tasks are model-written. The harness's texts may be mended from the transcripts of
// tasks.jsonl, and never from those of tasks-unseen.jsonl.
import { evalTable } from "../../src/cli/commands/eval-table.ts";
import { runTask } from "../../src/cli/evals/run.ts";
import { reportOn } from "../../src/cli/evals/statistics.ts";
import { builtinTools, createHarness } from "../../src/index.ts";
import { callsOf } from "../../src/kernel/record/messages.ts";
import { localPlaces } from "../../src/platform/places.ts";
import { bareLoop, withPlainBodies } from "./bare.ts";
import { readLines } from "./bfcl.ts";
import { aloud } from "./remember.ts";
import { here } from "./servers.ts";
import { CUSTOMER, shop } from "./shop.ts";

/** Four steps and an answer. */
const settings = { maxTurns: 5 };

export function allTasks() {
  const unseen = readLines(here("tasks-unseen.jsonl")).map((task) => ({ ...task, unseen: true }));
  return [...readLines(here("tasks.jsonl")), ...unseen];
}

export async function compareOnTasks(model, tasks) {
  const [ours, bare, single] = [[], [], []];
  // The server keeps only its last prompt, so tasks with the same tools come together.
  for (const task of tasks.toSorted((a, b) => a.scenario.localeCompare(b.scenario))) {
    ours.push(await trialOf(task, model, false));
    bare.push(await trialOf(task, model, true));
    single.push(await trialOf(task, oneCallATurn(model), false));
  }
  print(reportOn("bridle", ours, { name: "bare", trials: bare }));
  print(reportOn("bridle with one call a turn", single, { name: "bridle", trials: ours }));
}

const print = (report) => console.log(`\n${evalTable({ ...report, trials: [] })}`);

/** A small model writes a whole plan in one turn, and guesses the results that later calls need. */
function oneCallATurn(model) {
  async function stream(request) {
    const turn = await model.stream(request);
    const [first] = callsOf(turn.blocks);
    return first ? { blocks: [first] } : turn;
  }
  return { name: `${model.name}, one call a turn`, stream };
}

export async function trialOf(task, model, isBare) {
  console.error(`\n${task.id}: ${isBare ? "bare" : "bridle"}, ${model.name}`);
  const { tools: shopTools, done } = shop(task);
  const trial = await runTask(task, async (_, { workspace }) => {
    const tools = task.scenario === "shop" ? shopTools : fileTools(workspace, isBare);
    const parts = { model: aloud(model), tools, settings };
    if (isBare) return { harness: bareLoop(parts) };
    // A person says yes to every refund that the shop's policy lets through.
    const ask = async () => ({ approved: true });
    const harness = createHarness({ ...parts, ask, places: localPlaces(workspace) });
    const session = (name) => harness.session(name, { principal: CUSTOMER });
    return { harness: { on() {}, close: () => harness.close(), session } };
  });
  if (trial.problem?.startsWith("crashed")) throw new Error(`${task.id} ${trial.problem}`);
  const problem = trial.problem ?? wrongEffect(task.effects ?? [], done);
  console.error(problem ? `  failed: ${problem}` : "  passed");
  return { ...trial, scenario: task.unseen ? "unseen" : "seen", passed: !problem, problem };
}

function fileTools(workspace, isBare) {
  // The bare loop would run whatever command the model wrote.
  const tools = builtinTools({ workspace }).filter(({ name }) => name !== "run_command");
  return isBare ? withPlainBodies(tools, workspace) : tools;
}

/** Each wanted effect must happen, and no other refund, mail or cancellation. */
function wrongEffect(patterns, done) {
  const wanted = patterns.map((pattern) => new RegExp(pattern, "is"));
  const effects = done.filter((each) => !/^(get|read)_/.test(each));
  const missing = wanted.find((pattern) => !effects.some((each) => pattern.test(each)));
  if (missing) return `nothing matches ${missing}`;
  return effects.length > wanted.length ? `too much was done: ${effects.join("; ")}` : undefined;
}
