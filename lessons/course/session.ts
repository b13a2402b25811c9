/**
 * Through a pipe Bridle asks no question, so a piped transcript is not what a reader will see. This
 * types into the real command line on a simulated terminal, and gives what is left on the screen.
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { programOf } from "../../test/support/bundle.mjs";
import { ROOT } from "../kit/folders.ts";
import { PROMPT_END, screenAfter } from "./screen.mjs";
import { inScratch, LIMIT_MS } from "./transcript.ts";

/** What follows the prompt, or follows the choices of a question. */
const TYPED = /^(?:>(?: |$)|.*\[y\]es.*?:(?: |$))(.*)/gm;

/** Types the lines that `block` shows as typed, in a copy of `folder`. The banner is left out. */
export function transcribeSession(
  program: string,
  folder: string,
  args: readonly string[],
  block: string,
): Promise<string> {
  return inScratch(async (scratch, env) => {
    const cwd = join(scratch, "shop");
    if (folder === "-") mkdirSync(cwd);
    else cpSync(join(ROOT, folder), cwd, { recursive: true });
    const asTerminal = ["--import", new URL("as-terminal.mjs", import.meta.url).href];
    const main = await programOf(join(ROOT, program));
    const options = { cwd, env: { ...env, TERM: "xterm" }, timeout: LIMIT_MS };
    const child = spawn(process.execPath, [...asTerminal, ...main, ...args], options);

    const left = [...block.matchAll(TYPED)].map(([, line]) => line);
    let output = "";
    let errors = "";
    child.stderr.on("data", (chunk) => {
      errors += chunk;
    });
    child.stdout.setEncoding("utf8").on("data", (chunk) => {
      output += chunk;
      if (!output.endsWith(PROMPT_END)) return;
      if (left.length > 0) child.stdin.write(`${left.shift()}\r`);
      else child.stdin.end();
    });
    const [code] = await once(child, "close");
    const screen = screenAfter(output).replaceAll(scratch, "");
    if (code !== 0 || errors !== "" || left.length > 0) {
      throw new Error(`Bridle stopped early, with exit code ${code}:\n${screen}\n${errors}`);
    }
    return screen.slice(screen.search(/^>/m)).replace(/\n>$/, "").trimEnd();
  });
}
