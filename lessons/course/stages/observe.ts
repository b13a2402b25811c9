/**
 * Runs a learner's program as a black box, and collects what can be seen from outside. The program
 * may loop, print without end or never read its input, so every run has limits.
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { fields, items } from "../../../src/schema/loose.ts";
import type { JsonObject } from "../../../src/schema/values.ts";
import { inScratch } from "../transcript.ts";
import { type Exchange, startModel } from "./model.ts";
import { FOLDER } from "./rules.ts";

const CLOCK = pathToFileURL(join(FOLDER, "clock.mjs")).href;

/** A right program needs about a second. The rest is for a slow or busy machine. */
const LIMIT_MS = 20_000;
/** In characters, and in requests. Stage 2 states the second as the highest limit of turns. */
const MOST = { output: 5_000_000, requests: 200 };

/** One start of the program. */
export interface Start {
  readonly lines: readonly string[];
  readonly flags?: readonly string[];
  /** The shop, if this is not set. */
  readonly tools?: Tools;
  /** The name of the model, if the program gets one. */
  readonly model?: string;
  /** Set if a tool kills the process. */
  readonly dies?: boolean;
  /** Set if the input is not closed after the lines. */
  readonly staysOpen?: boolean;
  /** Set if only skip_time moves the clock. */
  readonly stopsClock?: boolean;
  /** Set if the current folder is not that of the other starts. */
  readonly elsewhere?: boolean;
}

type Tools = "shop.mjs" | "odd-tools.mjs" | "none";

/** What one start showed. */
interface Run {
  /** Standard output and standard error, with "\n" line ends. */
  output: string;
  exchanges: Exchange[];
  /** Set if the program did not end by itself with exit code 0. */
  trouble?: string;
}

/** The last start, and what all the starts showed together. */
export interface Seen extends Run {
  outputs: string[];
  /** The model's messages. */
  replies: JsonObject[];
  /** The calls that ran, as `name {json}`. */
  ran: string[];
}

/** `program` is Node's arguments. The starts share one new folder. */
export function observe(
  program: readonly string[],
  starts: readonly Start[],
  limitMs = LIMIT_MS,
): Promise<Seen> {
  return inScratch(async (home, scratch) => {
    const runs: Run[] = [];
    for (const start of starts) {
      const cwd = join(home, start.elsewhere ? "elsewhere" : "shop");
      mkdirSync(cwd, { recursive: true });
      const env = {
        ...scratch,
        BRIDLE_HOME: bridleHomeFor(cwd),
        STAGES_CLOCK: start.stopsClock ? "stopped" : "",
      };
      const last = await run(program, start, { cwd, env }, limitMs);
      runs.push({ ...last, output: last.output.replaceAll("\r\n", "\n") });
      if (last.trouble || last.exchanges.some(({ problem }) => problem)) break;
    }
    const choices = runs
      .flatMap(({ exchanges }) => exchanges)
      .flatMap(({ response }) => items(response.choices));
    return {
      output: "",
      exchanges: [],
      ...runs.at(-1),
      outputs: runs.map(({ output }) => output),
      replies: choices.map(({ message }) => fields(message)),
      ran: ranIn(join(home, "shop")),
    };
  });
}

/** The calls that the practice tools have logged in this folder. */
export function ranIn(folder: string): string[] {
  const log = join(folder, "ran.txt");
  return existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : [];
}

/** Node's arguments for running a program with the practice tools. */
export function withTools(program: readonly string[], tools: Tools = "shop.mjs"): string[] {
  const flags = tools === "none" ? [] : ["--tools", join(FOLDER, tools)];
  return ["--import", CLOCK, ...program, ...flags];
}

/** Bridle takes the checks too. The pages ask for sessions by folder, and for one good probe. */
function bridleHomeFor(cwd: string): string {
  const home = `${cwd}-home`;
  mkdirSync(home, { recursive: true });
  const settings = { breaker: { successes: 1 } };
  writeFileSync(join(home, "settings.json"), JSON.stringify(settings));
  return home;
}

async function run(
  program: readonly string[],
  { lines, flags = [], tools, model, dies, staysOpen }: Start,
  place: { cwd: string; env: NodeJS.ProcessEnv },
  limitMs: number,
): Promise<Run> {
  const seen: Run = { output: "", exchanges: [] };
  const server = await startModel((exchange) => {
    if (seen.exchanges.push(exchange) > MOST.requests) stop("It kept asking the model.");
    // A program that still gets answers is slow, and not stuck.
    else timer.refresh();
  }, model);
  const args = [...withTools([...program, ...flags], tools), ...(model ? server.flags : [])];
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
  child.stdin.on("error", () => {}).write(lines.map((line) => `${line}\n`).join(""));
  if (!staysOpen) child.stdin.end();
  try {
    const [code, signal] = await once(child, "close");
    if (code !== 0 && !dies) seen.trouble ??= `It ended with ${signal ?? `exit code ${code}`}.`;
    return seen;
  } finally {
    clearTimeout(timer);
    child.stdin.destroy();
    server.close();
  }
}
