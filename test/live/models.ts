// Fetches a publisher's own weights, and makes one file of them that both servers load.
// conda-forge's llama.cpp has no converter, so Ollama converts and llama.cpp quantises.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { createReadStream, existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { CACHE, here, program, WINDOW } from "./servers.ts";

export const MODELS = {
  "smollm2-360m": "HuggingFaceTB/SmolLM2-360M-Instruct",
  "smollm2-135m": "HuggingFaceTB/SmolLM2-135M-Instruct",
};
const EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2";
const FILES = [
  "config.json",
  "tokenizer.json",
  "tokenizer_config.json",
  "special_tokens_map.json",
  "model.safetensors",
];

/** Afterwards Ollama has the model under `id`, and llama.cpp can load `file`. */
export async function installModel(ollama, id) {
  const file = join(CACHE, `${id}.gguf`);
  if (!existsSync(file)) {
    await create(ollama, "unquantised", await download(MODELS[id], FILES));
    const { modelfile } = await post(ollama, "show", { model: "unquantised" });
    const [, converted] = /^FROM (.+)$/m.exec(modelfile);
    // Ollama does not recognise this tokenizer, and its default splits JSON at the wrong places.
    const tokenizer = ["--override-kv", "tokenizer.ggml.pre=str:smollm"];
    const args = [...tokenizer, converted, `${file}.part`, "Q8_0", "1"];
    execFileSync(program("llama", "llama-quantize"), args, { stdio: "pipe" });
    renameSync(`${file}.part`, file);
  }
  const template = readFileSync(here("tools.gotmpl"), "utf8");
  // Ollama samples at temperature 1 if a request names none. With one candidate, runs repeat.
  const parameters = { top_k: 1, num_ctx: WINDOW, num_thread: 1 };
  await create(ollama, id, { [basename(file)]: file }, { template, parameters });
  return { id, file };
}

/** Returns the name under which Ollama serves the embeddings. */
export async function installEmbedder(ollama) {
  const files = await download(EMBEDDER, [...FILES, "modules.json", "1_Pooling/config.json"]);
  await create(ollama, "all-minilm-l6-v2", files, { parameters: { num_thread: 1 } });
  return "all-minilm-l6-v2";
}

/** Returns the path of each file, by its name. */
async function download(repository, names) {
  const paths = {};
  for (const name of names) {
    const path = join(CACHE, basename(repository), name);
    paths[name] = path;
    if (existsSync(path)) continue;
    console.error(`Fetching ${name} of ${repository}.`);
    const reply = await fetch(`https://huggingface.co/${repository}/resolve/main/${name}`);
    if (!reply.ok) throw new Error(`${name} of ${repository} cannot be had: HTTP ${reply.status}.`);
    mkdirSync(dirname(path), { recursive: true });
    await writeFile(`${path}.part`, reply.body);
    renameSync(`${path}.part`, path);
  }
  return paths;
}

async function create(ollama, model, paths, settings) {
  const files = {};
  for (const [name, path] of Object.entries(paths)) {
    files[name] = `sha256:${createHash("sha256").update(readFileSync(path)).digest("hex")}`;
    const url = `${ollama.url}/api/blobs/${files[name]}`;
    if ((await fetch(url, { method: "HEAD" })).ok) continue;
    const reply = await fetch(url, {
      method: "POST",
      body: createReadStream(path),
      duplex: "half",
    });
    if (!reply.ok) throw new Error(`Ollama refused ${path}: ${await reply.text()}`);
  }
  await post(ollama, "create", { model, files, stream: false, ...settings });
}

async function post(ollama, action, body) {
  const request = { method: "POST", body: JSON.stringify(body) };
  const reply = await fetch(`${ollama.url}/api/${action}`, request);
  if (!reply.ok) throw new Error(`Ollama could not ${action} ${body.model}: ${await reply.text()}`);
  return reply.json();
}
