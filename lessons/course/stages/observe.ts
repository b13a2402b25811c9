/**
 * Runs a learner's program as a black box, and collects what can be seen from outside. The program
 * may loop, print without end or never read its input, so every run has limits.
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "../../kit/folders.ts";
import { inScratch } from "../transcript.ts";
import { type Exchange, startModel } from "./model.ts";

const SHOP = join(ROOT, "lessons/from-scratch/shop.mjs");
const CLOCK = new URL("clock.mjs", pathToFileURL(SHOP)).href;

/** A right program needs about a second. The rest is for a slow or busy machine. */
const LIMIT_MS = 20_000;
/** In characters, and in requests. Both are far more than any check needs. */
const MOST = { output: 1_000_000, requests: 30 };

/** One start of the program. */
export interface Start {
  readonly lines: readonly string[];
  readonly flags?: readonly string[];
  readonly model?: boolean;
  /** Set if a tool kills the process. */
  readonly dies?: boolean;
}

export interface Seen {
  /** Standard output and standard error of the last start. */
  output: string;
  /** The requests of the last start. */
  exchanges: Exchange[];
  /** The shop's calls that ran, in all starts, as `name {json}`. */
  ran: string[];
  /** Set if the program did not end by itself with exit code 0. */
  trouble?: string;
}

/** `program` is Node's arguments. The starts share one new folder. */
export function observe(
  program: readonly string[],
  starts: readonly Start[],
  limitMs = LIMIT_MS,
): Promise<Seen> {
  return inScratch(async (home, env) => {
    const cwd = join(home, "shop");
    mkdirSync(cwd);
    let seen: Seen = { output: "", exchanges: [], ran: [] };
    for (const start of starts) {
      seen = await run(program, start, { cwd, env }, limitMs);
      if (seen.trouble) break;
    }
    const log = join(cwd, "ran.txt");
    return { ...seen, ran: existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : [] };
  });
}

/** Node's arguments for running a program with the practice tools. */
export function withShop(program: readonly string[]): string[] {
  return ["--import", CLOCK, ...program, "--tools", SHOP];
}

async function run(
  program: readonly string[],
  { lines, flags = [], model, dies }: Start,
  place: { cwd: string; env: NodeJS.ProcessEnv },
  limitMs: number,
): Promise<Seen> {
  const seen: Seen = { output: "", exchanges: [], ran: [] };
  const server = await startModel((exchange) => {
    if (seen.exchanges.push(exchange) > MOST.requests) stop("It kept asking the model.");
  });
  const args = [...withShop(program), ...(model ? server.flags : []), ...flags];
  const child = spawn(process.execPath, args, place);
  function stop(why: string): void {
    seen.trouble ??= `${why} The checker stopped it.`;
    child.kill("SIGKILL");
    // A process that the program started may still hold the pipes open.
    child.stdout.destroy();
    child.stderr.destroy();
  }

  const timer = setTimeout(stop, limitMs, `It still ran after ${limitMs / 1000} s.`);
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (chunk) => {
      seen.output += chunk;
      if (seen.output.length > MOST.output) stop("It kept printing.");
    });
  }
  // Writing fails if the program ends without reading. The check then reports what is missing.
  child.stdin.on("error", () => {}).end(lines.map((line) => `${line}\n`).join(""));
  try {
    const [code, signal] = await once(child, "close");
    if (code !== 0 && !dies) seen.trouble ??= `It ended with ${signal ?? `exit code ${code}`}.`;
    return seen;
  } finally {
    clearTimeout(timer);
    server.close();
  }
}
