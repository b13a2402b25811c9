/** Starts a learner's program on their own terminal, with the shop and the scripted model ready. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { WORK } from "../../kit/folders.ts";
import { showExchange, startModel } from "./model.ts";
import { ranIn, withTools } from "./observe.ts";

export const KILLED = "[The process was killed. Start it again.]";

/** Returns the exit code. `--raw` and `--odd` are for this command, and the other flags are for the program. */
export async function tryProgram(program: string[], flags: string[]): Promise<number> {
  const cwd = join(WORK, "from-scratch");
  mkdirSync(cwd, { recursive: true });
  const server = await startModel((exchange) => {
    if (flags.includes("--raw")) process.stdout.write(showExchange(exchange));
  });
  const own = flags.filter((flag) => flag !== "--raw" && flag !== "--odd");
  const tools = flags.includes("--odd") ? "odd-tools.mjs" : "shop.mjs";
  const before = ranIn(cwd).length;
  const args = [...withTools(program, tools), ...server.flags, ...own];
  const child = spawn(process.execPath, args, { cwd, stdio: "inherit" });
  const [code] = await once(child, "close").finally(server.close);
  if (wasKilled(code, ranIn(cwd).slice(before))) console.log(KILLED);
  return code ?? 1;
}

/** Windows has no signals, and reports a kill as exit code 1. So the last call that ran decides. */
export function wasKilled(code: number | null, ran: readonly string[]): boolean {
  return code === null || (code !== 0 && /^(pay_supplier|sell) /.test(ran.at(-1) ?? ""));
}
