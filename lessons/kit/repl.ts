/** The read-a-line loop of lesson 1, moved here so that each later `main.ts` shows only its harness. */
import { createInterface } from "node:readline";
import { parseLine } from "../../src/kernel/input.ts";

export interface Handlers {
  call(name: string, text: string): Promise<unknown>;
  /** By name, without the slash. */
  readonly commands?: Record<string, (rest: string) => Promise<unknown>>;
  /** With these two, a line that is no call is a prompt for a model. */
  prompt?(text: string): Promise<unknown>;
  readonly isTool?: (name: string) => boolean;
}

export async function repl({ call, commands = {}, prompt, isTool }: Handlers): Promise<void> {
  const lines = createInterface({ input: process.stdin, output: process.stdout, prompt: "> " });
  let isOpen = true;
  lines.on("close", () => {
    isOpen = false;
  });
  lines.prompt();
  for await (const text of lines) {
    const line = parseLine(text, isTool);
    if (line.kind === "exit") break;
    if (line.kind === "call") await call(line.name, line.arguments || "{}");
    if (line.kind === "prompt") await prompt?.(line.text);
    if (line.kind === "command") {
      if (Object.hasOwn(commands, line.name)) await commands[line.name]?.(line.rest);
      else console.log(`This lesson has no /${line.name}.`);
    }
    if (isOpen) lines.prompt();
  }
  lines.close();
}
