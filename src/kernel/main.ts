/**
 * The kernel's REPL: `npx tsx src/kernel/main.ts`. It runs the kernel with no parts, so it needs
 * only this folder and `schema/`. It is the one file of the kernel that uses Node. Lesson 1.
 */
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { compileSchema } from "../schema/compile.ts";
import { advise } from "./advice.ts";
import { echo, getTime } from "./basic-tools.ts";
import { decide, rejectionOf } from "./call/approval.ts";
import { propose, reopen } from "./call/call.ts";
import { finish } from "./call/report.ts";
import { type Line, parseLine } from "./input.ts";
import { createKernel } from "./kernel.ts";
import { beginRun, runLoop } from "./loop/loop.ts";
import { SCRIPTED_TURN, type ScriptedTurn, scriptedModel } from "./loop/scripted.ts";
import { blaming, messageOf } from "./outcome.ts";
import type { Kernel } from "./part.ts";
import type { Event } from "./record/events.ts";
import type { SessionRecord } from "./record/record.ts";
import { revealed } from "./text.ts";
import type { Tool } from "./tool.ts";

const HELP = "Call a tool with NAME {json}. The commands are /approve, /reject and exit.";

async function main(): Promise<void> {
  const { values: flags } = parseArgs({
    options: {
      tools: { type: "string", multiple: true, default: [] },
      script: { type: "string" },
      json: { type: "boolean" },
    },
  });
  const tools = [echo, getTime, ...(await Promise.all(flags.tools.map(importTools))).flat()];
  const model = flags.script ? scriptedModel(readScript(flags.script)) : undefined;
  const kernel = createKernel({ tools, model });
  const session = kernel.open("default");
  session.events.on("*", (event) => {
    const text = flags.json ? JSON.stringify(event) : describe(event);
    if (text) console.log(flags.json ? text : revealed(text));
  });

  const output = process.stdin.isTTY && !flags.json ? process.stdout : undefined;
  const lines = createInterface({ input: process.stdin, output, prompt: "> " });
  let isOpen = true;
  lines.on("close", () => {
    isOpen = false;
  });
  lines.on("SIGINT", () => process.exit(130));
  if (output) console.log(HELP);
  lines.prompt();
  for await (const text of lines) {
    const line = parseLine(text, model && ((name) => kernel.tools.isEnabled(name)));
    if (line.kind === "exit") break;
    await act(line, kernel, session);
    if (isOpen) lines.prompt();
  }
}

async function act(line: Line, kernel: Kernel, session: SessionRecord): Promise<unknown> {
  const { model } = kernel;
  const notify = (text: string): void => session.tell({ type: "notice", text });
  if (line.kind === "call") return kernel.govern(propose(session, line.name, line.arguments || {}));
  if (line.kind === "prompt" && model) {
    beginRun(session, { prompt: line.text });
    return runLoop({ kernel, session, model });
  }
  if (line.kind !== "command") return;
  if (!/^(approve|reject)$/.test(line.name)) return notify(HELP);

  const open = [...session.state.open.values()].findLast(({ life }) => life.stage === "waiting");
  if (!open) return notify("No call is waiting.");
  const call = reopen(session, open);
  decide(call, { approved: line.name === "approve", reason: line.rest || undefined });
  const rejection = rejectionOf(call);
  if (rejection) finish(call, rejection);
  else await kernel.govern(call);
  if (open.by === "model" && model) return runLoop({ kernel, session, model });
}

function describe(event: Event): string | undefined {
  switch (event.type) {
    case "call_proposed":
      return event.by === "model" ? `→ ${event.tool} ${event.arguments}` : undefined;
    case "approval_requested":
      return `? ${event.tool} ${event.preview}\n  It waits, because ${event.reason}. /approve or /reject`;
    case "call_finished":
      return event.status === "ok" ? `✓ ${event.output}` : `✗ [${event.code}] ${event.output}`;
    case "run_finished":
      return event.detail;
    case "text_delta":
    case "notice":
      return event.text;
    default:
      return undefined;
  }
}

async function importTools(path: string): Promise<Tool[]> {
  const module = await import(pathToFileURL(path).href).catch((error) => {
    throw new Error(`${path} cannot be loaded: ${messageOf(error)}`);
  });
  // Outside a package of modules, a TypeScript file arrives wrapped once more.
  const tools = module.default?.default ?? module.default;
  if (Array.isArray(tools)) return tools;
  throw new Error(`${path} must export its tools as a list: export default [myTool];`);
}

/** A script has one turn on each line. */
function readScript(path: string): ScriptedTurn[] {
  const validate = compileSchema(SCRIPTED_TURN);
  const bytes = blaming(`${path} cannot be read`, () => readFileSync(path));
  const lines = new TextDecoder().decode(bytes).split("\n");
  return lines.flatMap((line, index) => {
    if (line.trim() === "") return [];
    const turn = blaming(`${path}:${index + 1}`, () => JSON.parse(line));
    const problem = advise(validate(turn), turn);
    if (problem) throw new Error(`${path}:${index + 1}: ${problem}`);
    return [turn];
  });
}

await main().catch((error) => {
  console.error(`${messageOf(error)}\nThe flags are --tools FILE, --script FILE and --json.`);
  process.exitCode = 2;
});
// A tool that timed out may still hold a timer, so exit once all that was printed has gone out.
process.stdout.write("", () => process.exit());
