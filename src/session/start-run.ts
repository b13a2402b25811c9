/** Starts a run with a prompt: checks it, deals with the calls that wait, and adds the briefs. */
import type {} from "../governance/program.ts";
import { until } from "../kernel/clock.ts";
import { beginRun, endRun, runLoop } from "../kernel/loop/loop.ts";
import type { Ending } from "../kernel/loop/stops.ts";
import { mediaProblem } from "../kernel/media.ts";
import { messageOf } from "../kernel/outcome.ts";
import type { Running } from "../kernel/part.ts";
import type { Events, RunResult } from "../kernel/record/events.ts";
import { makeWayForPrompt, waitingCalls } from "./waiting.ts";

/** Never rejects. */
export async function startRun(
  run: Running,
  opening: Events["run_started"],
  keepWaiting?: boolean,
): Promise<RunResult> {
  const { kernel, session } = run;
  const problem = opening.media?.map(mediaProblem).find(Boolean);
  if (problem) return cannotRun(`A picture cannot be sent: ${problem}.`);
  if (opening.prompt.trim() === "") return cannotRun("The prompt is empty.");
  for (const open of waitingCalls(kernel, session)) makeWayForPrompt(session, open, keepWaiting);

  // The briefs come first, so that a crash cannot leave a prompt in the journal without them.
  const briefs = await briefsFor(run, opening.prompt);
  beginRun(session, opening);
  if (!Array.isArray(briefs)) return endRun(session, briefs);
  for (const text of briefs) session.emit({ type: "note_added", text: text.toWellFormed() });
  return runLoop(run);
}

export function cannotRun(detail: string): RunResult {
  return { reason: "model_error", text: "", detail };
}

async function briefsFor(run: Running, prompt: string): Promise<string[] | Ending> {
  const { kernel, session, signal } = run;
  try {
    const briefs = Promise.all(kernel.all("brief").map((brief) => brief(session, prompt)));
    const waited = await until(signal, briefs);
    return waited === "aborted" ? [] : waited.value.flat();
  } catch (error) {
    return { reason: "model_error", detail: `An extension's brief broke: ${messageOf(error)}` };
  }
}
