/** The exit codes, which let a script tell a failed run from one that waits for approval. */
import type { RunResult } from "../kernel/record/events.ts";

export const EXIT = { done: 0, failed: 1, usage: 2, waiting: 3, interrupted: 130, brokenPipe: 141 };

export function exitCodeOf(reason: RunResult["reason"]): number {
  if (reason === "awaiting_approval") return EXIT.waiting;
  if (reason === "aborted") return EXIT.interrupted;
  return reason === "done" ? EXIT.done : EXIT.failed;
}
