/**
 * Keeps the stages' pages true. A comment above a fenced block says where its content comes from.
 *
 *   <!-- try N FLAGS -->   the block's "> " lines, typed into the solution at stage N
 *   <!-- added N -->       how the solution at stage N differs from the one before
 *   <!-- empty -->         what the checker says about an empty file
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { BLOCK } from "../pages.ts";
import { inputsOf, inScratch, LIMIT_MS } from "../transcript.ts";
import { firstFailure, report } from "./checker.ts";
import { addedAt, programFrom, solutionAt } from "./cut.ts";
import { showExchange, startModel } from "./model.ts";
import { ranIn, withTools } from "./observe.ts";
import { textOf } from "./rules.ts";
import { STAGES } from "./stages.ts";
import { KILLED, wasKilled } from "./try.ts";

const PROMPT = "> ";

/** The page as it should be. */
export async function refreshedStage(page: string): Promise<string> {
  const text = textOf(page);
  const contents: string[] = [];
  for (const [, , kind = "", words = "", old = ""] of text.matchAll(BLOCK)) {
    contents.push((await contentOf(kind, words.split(" "), old)).trimEnd());
  }
  return text.replace(BLOCK, (_, opening) => `${opening}${contents.shift()}\n\`\`\``);
}

async function contentOf(kind: string, [first, ...flags]: string[], old: string): Promise<string> {
  const stage = Number(first);
  if (kind === "try") return transcribe(await programFrom(solutionAt(stage)), flags, inputsOf(old));
  if (kind === "added") return stage === 1 ? solutionAt(1) : addedAt(stage);
  if (kind !== "empty") throw new Error(`"${kind}" is no kind of block on a stage's page.`);
  return report(0, await firstFailure(await programFrom(""), STAGES[0]?.checks ?? []));
}

/** What `--try` shows on a terminal. If the program is killed, it is started again. */
function transcribe(program: string[], flags: string[], left: string[]): Promise<string> {
  return inScratch(async (cwd, env) => {
    let screen = "";
    const server = await startModel((exchange) => {
      if (flags.includes("--raw")) screen += showExchange(exchange);
    });
    const args = [...withTools(program), ...server.flags, ...flags];
    try {
      while (left.length > 0) {
        const before = ranIn(cwd).length;
        const child = spawn(process.execPath, args, { cwd, env, timeout: LIMIT_MS });
        child.stdout.setEncoding("utf8").on("data", (chunk) => {
          screen += chunk;
          if (!`\n${screen}`.endsWith(`\n${PROMPT}`)) return;
          const line = left.shift();
          screen = line === undefined ? screen.slice(0, -PROMPT.length) : `${screen}${line}\n`;
          if (line === undefined) child.stdin.end();
          else child.stdin.write(`${line}\n`);
        });
        const [code] = await once(child, "close");
        if (wasKilled(code, ranIn(cwd).slice(before))) screen += `${KILLED}\n`;
        else if (code !== 0) throw new Error(`The solution stopped early:\n${screen}`);
      }
      return screen;
    } finally {
      server.close();
    }
  });
}
