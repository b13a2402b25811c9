import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { programOf } from "./bundle.mjs";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
/** Node's arguments for running TypeScript from any folder. */
export const TSX = ["--import", import.meta.resolve("tsx")];
/** Node's arguments for running the command line, bundled. */
export const MAIN = await programOf(join(ROOT, "src/main.ts"));

export const jsonLines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");

/** Starts a program. `done` gives its exit code and output, and the JSON lines in that. */
export function launch(args, { input = "", program = process.execPath, ...options } = {}) {
  const child = spawn(program, args, { timeout: 120_000, killSignal: "SIGKILL", ...options });
  const seen = { out: "", err: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => (seen.out += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (seen.err += text));
  child.stdin.on("error", () => {});
  if (input !== null) child.stdin.end([input].flat().join("\n"));
  const done = once(child, "close").then(([code]) => {
    const events = () =>
      seen.out
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line));
    const all = (type) => events().filter((event) => event.type === type);
    const endings = () => all("call_finished").map((call) => call.code ?? call.status);
    return { code, ...seen, events, all, endings };
  });
  async function waitFor(pattern) {
    while (!pattern.test(seen.out)) {
      const ended = await Promise.race([once(child.stdout, "data").then(() => false), done]);
      if (ended && !pattern.test(seen.out))
        throw new Error(`never saw ${pattern} in: ${seen.out}${seen.err}`);
    }
  }
  return Object.assign(done, { child, seen, waitFor });
}

export function envFor(folder, more = {}) {
  return {
    PATH: process.env.PATH,
    HOME: folder.home,
    BRIDLE_HOME: join(folder.home, ".bridle"),
    ...more,
  };
}

/**
 * Runs the command line in a scratch folder. With `source`, it runs src/main.ts through tsx. That
 * is slower, but it can load TypeScript, and a crash names the line in src/. An argument that ends
 * in .ts implies it.
 */
export function bridle(folder, args = [], { env, source = false, ...options } = {}) {
  const needsTsx = source || args.some((arg) => /\.[cm]?ts$/.test(arg));
  const main = needsTsx ? [...TSX, join(ROOT, "src/main.ts")] : MAIN;
  return launch([...main, ...args], { cwd: folder.dir, env: envFor(folder, env), ...options });
}
