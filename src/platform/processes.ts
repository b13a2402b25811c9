/**
 * Starts programs so that they can be ended. Killing a shell leaves its children running, so each
 * program gets a process group of its own, and it is the group that is ended.
 */

import {
  type ChildProcessWithoutNullStreams as Child,
  type StdioOptions,
  spawn,
} from "node:child_process";
import { once } from "node:events";
import { closeSync } from "node:fs";
import { unlessThrown } from "../governance/errors.ts";
import { onAbort } from "../kernel/clock.ts";
import { namedPipe } from "./pipe.ts";

export interface Launch {
  readonly cwd?: string;
  readonly env: NodeJS.ProcessEnv;
  readonly stdio?: StdioOptions;
}

const running = new Set<Child>();

/** The program has no terminal. Its group is ended when it exits, and when we do. */
export function start(
  program: string,
  args: readonly string[],
  launch: Launch,
  onLeftovers?: () => void,
): Child {
  const child = spawn(program, args, { ...launch, detached: true }) as Child;
  if (running.size === 0) process.once("exit", endAll);
  running.add(child);
  const forget = (): void => {
    if (end(child)) onLeftovers?.();
    running.delete(child);
    if (running.size === 0) process.off("exit", endAll);
  };
  child.once("exit", forget).once("error", forget);
  // A program need not read its input.
  child.stdin.on("error", () => {});
  return child;
}

/** Returns whether the group still had a process. */
export function end(child: Child, signal: NodeJS.Signals = "SIGKILL"): boolean {
  const { pid } = child;
  if (pid === undefined || !running.has(child)) return false;
  return unlessThrown(() => process.kill(-pid, signal)) ?? false;
}

function endAll(): void {
  for (const child of running) end(child);
}

/** Time for a program to tidy up after SIGTERM, and for its last output to arrive. */
const GRACE_MS = 300;

export interface Execution extends Launch {
  readonly input?: string;
  readonly signal?: AbortSignal;
  onOutput(chunk: Buffer, stream: "stdout" | "stderr"): void;
  /** Called if the program left processes running, which were then ended. */
  onLeftovers?(): void;
  /** Gives the program a pipe that it can open by name, as `>/dev/stderr` does. */
  readonly needsPipe?: boolean;
  /** For a program that only starts the real one: reads that one's group from what it writes to file 3. */
  groupIn?(info: string): number;
}

/** Runs a program to its end, and gives its exit code or the name of the signal that ended it. */
export async function execute(
  program: string,
  args: readonly string[],
  execution: Execution,
): Promise<number | string> {
  const { cwd, env, input, signal, onOutput, groupIn } = execution;
  signal?.throwIfAborted();
  const pipe = execution.needsPipe ? namedPipe() : undefined;
  const stdio: StdioOptions = [
    "pipe",
    pipe?.writer ?? "pipe",
    "pipe",
    ...(groupIn ? ["pipe" as const] : []),
  ];
  const child = start(program, args, { cwd, env, stdio }, execution.onLeftovers);
  if (pipe) closeSync(pipe.writer);
  const stdout = pipe?.reader ?? child.stdout;
  let info = "";
  child.stdio[3]?.on("data", (chunk) => {
    info += chunk;
  });
  child.stdin.end(input);
  stdout.on("data", (chunk) => onOutput(chunk, "stdout"));
  child.stderr.on("data", (chunk) => onOutput(chunk, "stderr"));
  const unhook =
    signal &&
    onAbort(signal, () => {
      const group = groupIn?.(info);
      if (group && running.has(child)) unlessThrown(() => process.kill(-group, "SIGTERM"));
      else end(child, "SIGTERM");
      setTimeout(() => end(child), GRACE_MS).unref();
    });
  // A process that left the group may hold the pipes open for ever.
  child.once("exit", () => {
    const drop = (): void => void [stdout, child.stderr].map((each) => each.destroy());
    setTimeout(drop, GRACE_MS).unref();
  });

  try {
    const [[code, signalName]] = await Promise.all([
      once(child, "close"),
      pipe && once(stdout, "close"),
    ]);
    return code ?? signalName ?? "unknown";
  } finally {
    unhook?.();
    stdout.destroy();
  }
}
