/**
 * Starts programs so that they can be ended. Killing a shell leaves its children running, so each
 * program gets a process group of its own, and it is the group that is ended.
 */

import { type ChildProcessWithoutNullStreams as Child, spawn } from "node:child_process";
import { unlessThrown } from "../governance/errors.ts";
import { onAbort } from "../kernel/clock.ts";

export interface Launch {
  readonly cwd?: string;
  readonly env: NodeJS.ProcessEnv;
}

const running = new Set<Child>();

/** The program has no terminal. Its group is ended when it exits, and when we do. */
export function start(
  program: string,
  args: readonly string[],
  launch: Launch,
  onLeftovers?: () => void,
): Child {
  const child = spawn(program, args, { ...launch, detached: true });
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
}

/** Runs a program to its end, and gives its exit code or the name of the signal that ended it. */
export function execute(
  program: string,
  args: readonly string[],
  execution: Execution,
): Promise<number | string> {
  const { cwd, env, input, signal, onOutput } = execution;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const child = start(program, args, { cwd, env }, execution.onLeftovers);
    child.stdin.end(input);
    child.stdout.on("data", (chunk) => onOutput(chunk, "stdout"));
    child.stderr.on("data", (chunk) => onOutput(chunk, "stderr"));
    const unhook =
      signal &&
      onAbort(signal, () => {
        end(child, "SIGTERM");
        setTimeout(() => end(child), GRACE_MS).unref();
      });

    child.once("error", reject);
    // A process that left the group may hold the pipes open for ever.
    child.once("exit", () => {
      const drop = (): void => void [child.stdout, child.stderr].map((pipe) => pipe.destroy());
      setTimeout(drop, GRACE_MS).unref();
    });
    child.once("close", (code, signalName) => {
      unhook?.();
      resolve(code ?? signalName ?? "unknown");
    });
  });
}
