// Starts conda-forge's llama.cpp and Ollama on loopback, with their state under .cache/live.
// Each computes on one thread: threads that spin collapse when the cores are shared.
import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, openSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { freePort } from "../support/port.mjs";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const CACHE = join(ROOT, ".cache/live");
export const here = (name) => join(ROOT, "test/live", name);
/** Ollama's default, and so what Bridle assumes of it. */
export const WINDOW = 4096;
const START_TRIES = 600;

const PACKAGES = { llama: "llama.cpp=9222=cpu*", ollama: "ollama=0.24.0=cpu*" };

/** Returns the path of a program, and installs its package the first time. */
export function program(from, name) {
  const script = ["test/interop/conda.sh", from, PACKAGES[from]];
  return join(execFileSync("bash", script, { cwd: ROOT, encoding: "utf8" }).trim(), name);
}

export function startOllama() {
  return start("ollama", "/api/version", (port) => ({
    command: [program("ollama", "ollama"), "serve"],
    env: { OLLAMA_HOST: `127.0.0.1:${port}`, OLLAMA_NO_CLOUD: "1" },
  }));
}

export function startLlama({ id, file }) {
  const options = `--host 127.0.0.1 --offline --no-ui --jinja -c ${WINDOW} -np 1 -t 1 --temp 0`;
  // This build converts 16-bit floats in software, so a 32-bit cache is quicker.
  const cache = "-fa off -ctk f32 -ctv f32 --cache-ram 0";
  const model = ["-m", file, "--alias", id];
  return start("llamacpp", "/health", (port) => ({
    command: [
      program("llama", "llama-server"),
      ...model,
      ...`${options} ${cache}`.split(" "),
      "--port",
      port,
    ],
    env: { MKL_NUM_THREADS: "1" },
  }));
}

async function start(provider, healthPath, describe) {
  const port = String(await freePort());
  const home = join(CACHE, "home");
  mkdirSync(home, { recursive: true });
  const logPath = join(CACHE, `${provider}.log`);
  const log = openSync(logPath, "a");
  const { command, env } = describe(port);
  const child = spawn("nice", ["-n", "5", ...command], {
    env: { PATH: process.env.PATH, HOME: home, ...env },
    stdio: ["ignore", log, log],
  });
  const stop = () => child.kill();
  process.on("exit", stop);

  const url = `http://127.0.0.1:${port}`;
  for (let tries = 0; tries < START_TRIES && child.exitCode === null; tries++) {
    const reply = await fetch(url + healthPath).catch(() => undefined);
    if (reply?.ok) return { provider, url, stop };
    await sleep(200);
  }
  throw new Error(`${provider} did not start. Read ${logPath}.`);
}
