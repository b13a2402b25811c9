// npm run live -- [PART…] [--model ID] [--server NAME] [--data FOLDER] [--first COUNT]
// Runs Bridle with a real model, on this machine.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { sample } from "./bfcl.ts";
import { embedder } from "./embeddings.ts";
import { compare } from "./measure.ts";
import { installEmbedder, installModel, MODELS } from "./models.ts";
import { checkSeam, measureRecall } from "./recall.ts";
import { startLlama, startOllama } from "./servers.ts";
import { tellStories } from "./stories.ts";

const [BEST, QUICKEST] = Object.keys(MODELS);

const SERVERS = { llamacpp: startLlama, ollama: (_, running) => running };

const PARTS = {
  async stories({ ollama, model = BEST, server }) {
    for (const name of server ? [server] : Object.keys(SERVERS)) {
      await withServer(name, ollama, model, (started) => tellStories(started, model));
    }
  },
  gate: (given) => measure(given, { turns: 2, ours: "bridle", baseline: "bare" }),
  async shortlist(given) {
    for (const ours of ["shortlist", "shortlist without find_tools"]) {
      await measure(given, { turns: 1, ours, baseline: "bridle" });
    }
  },
  async embeddings({ ollama, data }) {
    const embed = embedder(`${ollama.url}/v1`, await installEmbedder(ollama));
    await checkSeam(embed);
    await measureRecall(embed, data);
  },
  async serve({ ollama, model = BEST }) {
    const llama = await startLlama(await installModel(ollama, model));
    for (const { provider, url } of [llama, ollama]) {
      console.log(`npx tsx src/main.ts --model ${provider}/${model} --base-url ${url}/v1`);
    }
    console.log("Run one of these in another terminal. Ctrl-C stops the servers.");
    await new Promise(() => {});
  },
};
const NEED_DATA = ["gate", "shortlist", "embeddings"];

function measure({ ollama, data, first, model = QUICKEST, server: name = "llamacpp" }, setUps) {
  const tasks = sample(data).slice(0, first && Number(first));
  return withServer(name, ollama, model, (server) =>
    compare({ server, id: model, tasks, ...setUps }),
  );
}

async function withServer(name, ollama, model, work) {
  const server = await SERVERS[name](await installModel(ollama, model), ollama);
  await work(server);
  if (server !== ollama) server.stop();
}

async function main() {
  const options = {
    model: { type: "string" },
    server: { type: "string" },
    first: { type: "string" },
    data: { type: "string", default: "../shared/data/bfcl" },
  };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const parts = positionals.length > 0 ? positionals : ["stories", ...NEED_DATA];
  for (const part of parts) mustBeIn(PARTS, "part", part);
  if (values.model) mustBeIn(MODELS, "model", values.model);
  if (values.server) mustBeIn(SERVERS, "server", values.server);
  if (!/^[1-9]\d*$/.test(values.first ?? "1")) {
    throw new Error("--first is a number of requests, such as 36.");
  }
  const needsData = parts.some((part) => NEED_DATA.includes(part));
  if (needsData && !existsSync(join(values.data, "queries.jsonl"))) {
    const wayOut = "Name its folder with --data, or run only: npm run live -- stories";
    throw new Error(`There is no queries.jsonl in ${values.data}. ${wayOut}`);
  }
  const ollama = await startOllama();
  for (const part of parts) await PARTS[part]({ ollama, ...values });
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
