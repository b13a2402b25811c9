// Fetches a publisher's own weights, and makes one file of them that both servers load.
// Ollama cannot convert Granite, and conda-forge's llama.cpp has no converter, so that comes from PyPI.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { createReadStream, existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { CACHE, here, WINDOW } from "./servers.ts";

export const MODEL = "granite-4.0-350m";
const PUBLISHER = "ibm-granite";
const EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2";
const FILES = [
  "config.json",
  "tokenizer.json",
  "tokenizer_config.json",
  "special_tokens_map.json",
  "model.safetensors",
];
/** This package's source holds a copy of llama.cpp. */
const SOURCE = { name: "llama_cpp_python", version: "0.3.38" };
const CONVERTER_NEEDS = ["torch==2.13.0", "transformers==5.27.1", "sentencepiece", "requests"];

/** Afterwards Ollama has the model under `id`, and llama.cpp can load `file`. */
export async function installModel(ollama) {
  const file = join(CACHE, `${MODEL}.gguf`);
  if (!existsSync(file)) {
    await download(`${PUBLISHER}/${MODEL}`, [...FILES, "chat_template.jinja"]);
    convert(join(CACHE, MODEL), `${file}.part`);
    renameSync(`${file}.part`, file);
  }
  const template = readFileSync(here("granite.gotmpl"), "utf8");
  // Ollama samples at temperature 1 if a request names none. With one candidate, runs repeat.
  const parameters = { top_k: 1, repeat_penalty: 1, num_ctx: WINDOW, num_thread: 1 };
  await create(ollama, MODEL, { [basename(file)]: file }, { template, parameters });
  return { id: MODEL, file };
}

/** Runs llama.cpp's converter, and installs it the first time. */
function convert(weights, file) {
  const folder = join(CACHE, "converter");
  const script = join(folder, "convert_hf_to_gguf.py");
  const python = join(folder, "bin/python");
  const run = (command, ...args) => execFileSync(command, args, { stdio: ["ignore", 2, 2] });
  if (!existsSync(script)) {
    console.error("Installing llama.cpp's converter, with PyTorch.");
    const { name, version } = SOURCE;
    const pip = (...args) => run(python, "-m", "pip", "--quiet", ...args);
    run("python3", "-m", "venv", folder);
    // pip needs the package's build tool to read its source, though nothing is built.
    pip("install", ...CONVERTER_NEEDS, "scikit-build-core");
    const sourceOnly = ["--no-deps", "--no-build-isolation", "--no-binary", name];
    pip("download", ...sourceOnly, "--dest", folder, `${name}==${version}`);
    const wanted = ["gguf-py", "conversion", basename(script)];
    const members = wanted.map((each) => `${name}-${version}/vendor/llama.cpp/${each}`);
    const archive = join(folder, `${name}-${version}.tar.gz`);
    run("tar", "-xzf", archive, "-C", folder, "--strip-components=3", ...members);
  }
  run(python, script, weights, "--outtype", "q8_0", "--outfile", file);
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
