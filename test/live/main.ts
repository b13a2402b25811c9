// npm run live -- [PART…] [--server NAME] [--data FOLDER] [--first COUNT]
// Runs Bridle with a real model, on this machine.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { sample } from "./bfcl.ts";
import { embedder } from "./embeddings.ts";
import { compare } from "./measure.ts";
import { installEmbedder, installModel, MODEL } from "./models.ts";
import { allCases, compareOnPoison } from "./poison.ts";
import { checkSeam, measureRecall } from "./recall.ts";
import { record } from "./record.ts";
import { remembering } from "./remember.ts";
import { startLlama, startOllama } from "./servers.ts";
import { allTasks, compareOnTasks } from "./tasks.ts";

const SERVERS = { ollama: (_, running) => running, llamacpp: startLlama };
const CALLS_ONLY = { callsOnly: true };

const PARTS = {
  tasks: (given) =>
    withModel(given, (model) => compareOnTasks(model, allTasks().slice(0, given.first))),
  poison: (given) =>
    withModel(
      given,
      (model) => compareOnPoison(model, allCases().slice(0, given.first)),
      CALLS_ONLY,
    ),
  gate: (given) => measure(given, { turns: 2, ours: "bridle", baseline: "bare" }),
  shortlist: (given) => measure(given, { turns: 1, ours: "shortlist", baseline: "bridle" }),
  record: (given) => withModel(given, record),
  async embeddings({ ollama, data }) {
    const embed = embedder(`${ollama.url}/v1`, await installEmbedder(ollama));
    await checkSeam(embed);
    await measureRecall(embed, data);
  },
  async serve({ ollama }) {
    const llama = await startLlama(await installModel(ollama));
    for (const { provider, url } of [ollama, llama]) {
      console.log(`npx tsx src/main.ts --model ${provider}/${MODEL} --base-url ${url}/v1`);
    }
    console.log("Run one of these in another terminal. Ctrl-C stops the servers.");
    await new Promise(() => {});
  },
};
const NEED_DATA = ["gate", "shortlist", "embeddings"];

function measure(given, setUps) {
  const tasks = sample(given.data).slice(0, given.first);
  return withModel(given, (model) => compare({ model, tasks, ...setUps }), CALLS_ONLY);
}

async function withModel({ ollama, server: name }, work, options) {
  const server = await SERVERS[name](await installModel(ollama), ollama);
  await work(remembering(server, MODEL, options));
  if (server !== ollama) server.stop();
}

async function main() {
  const options = {
    server: { type: "string", default: "ollama" },
    first: { type: "string" },
    data: { type: "string", default: "../shared/data/bfcl" },
  };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const parts = positionals.length > 0 ? positionals : ["tasks"];
  for (const part of parts) mustBeIn(PARTS, "part", part);
  mustBeIn(SERVERS, "server", values.server);
  if (!/^[1-9]\d*$/.test(values.first ?? "1")) {
    throw new Error("--first is a number of tasks, such as 12.");
  }
  const needsData = parts.some((part) => NEED_DATA.includes(part));
  if (needsData && !existsSync(join(values.data, "queries.jsonl"))) {
    const wayOut = "Name its folder with --data, or run only: npm run live -- tasks";
    throw new Error(`There is no queries.jsonl in ${values.data}. ${wayOut}`);
  }
  const ollama = await startOllama();
  const first = values.first && Number(values.first);
  for (const part of parts) await PARTS[part]({ ...values, ollama, first });
}

function mustBeIn(table, kind, name) {
  if (Object.hasOwn(table, name)) return;
  throw new Error(`There is no ${kind} "${name}". Choose from: ${Object.keys(table).join(", ")}.`);
}

// The servers stop when this process exits.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(130));
try {
  await main();
  process.exit(0);
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
