/** Starts a learner's program on their own terminal, with the shop and the scripted model ready. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { WORK } from "../../kit/folders.ts";
import { showExchange, startModel } from "./model.ts";
import { withShop } from "./observe.ts";

export const KILLED = "[The process was killed. Start it again.]";

/** Returns the exit code. `--raw` is for this command, and the other flags are for the program. */
export async function tryProgram(program: string[], flags: string[]): Promise<number> {
  const cwd = join(WORK, "from-scratch");
  mkdirSync(cwd, { recursive: true });
  const server = await startModel((exchange) => {
    if (flags.includes("--raw")) process.stdout.write(showExchange(exchange));
  });
  const own = flags.filter((flag) => flag !== "--raw");
  const args = [...withShop(program), ...server.flags, ...own];
  const child = spawn(process.execPath, args, { cwd, stdio: "inherit" });
  const [code, signal] = await once(child, "close").finally(server.close);
  if (signal === "SIGKILL") console.log(KILLED);
  return code ?? 1;
}
