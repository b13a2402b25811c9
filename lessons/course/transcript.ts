/** Types a transcript's lines into a real program, and writes down what a terminal would show. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { programOf } from "../../test/support/bundle.mjs";
import { ROOT } from "../kit/folders.ts";

const PROMPT = "> ";
/** A program that takes this long waits for something that never comes. */
export const LIMIT_MS = 60_000;

export function inputsOf(transcript: string): string[] {
  return transcript
    .split("\n")
    .filter((line) => line.startsWith(PROMPT))
    .map((line) => line.slice(PROMPT.length));
}

/** Gives `work` an empty folder, and an environment that keeps everything in it. */
export async function inScratch<T>(
  work: (folder: string, env: NodeJS.ProcessEnv) => Promise<T>,
): Promise<T> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "bridle-page-")));
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    LESSON_WORK: folder,
    BRIDLE_HOME: join(folder, ".bridle"),
  };
  try {
    return await work(folder, env);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** If the program dies with lines left to type, it is started again. */
export function transcribe(
  [main = "", ...args]: readonly string[],
  inputs: readonly string[],
): Promise<string> {
  return inScratch(async (_, env) => {
    const left = [...inputs];
    let transcript = "";
    while (left.length > 0) {
      const child = spawn(process.execPath, [...(await programOf(main)), ...args], {
        cwd: ROOT,
        env,
        timeout: LIMIT_MS,
      });
      let errors = "";
      const before = left.length;
      child.stderr.on("data", (chunk) => {
        errors += chunk;
      });
      child.stdout.setEncoding("utf8").on("data", (chunk) => {
        transcript += chunk;
        if (transcript !== PROMPT && !transcript.endsWith(`\n${PROMPT}`)) return;
        const line = left.shift();
        transcript =
          line === undefined ? transcript.slice(0, -PROMPT.length) : `${transcript}${line}\n`;
        if (line === undefined) child.stdin.end();
        else child.stdin.write(`${line}\n`);
      });
      const [code] = await once(child, "close");
      if (left.length === before) throw new Error(`${main} did not start: ${errors}`);
      const cause = /^\w*Error: .*\n/m.exec(errors)?.[0] ?? "";
      if (code !== 0) {
        transcript += `${cause}[The process died.${left.length > 0 ? " Start it again." : ""}]\n`;
      }
    }
    return transcript.trimEnd();
  });
}
