/**
 * The agent loop: ask the model, govern what it proposes, show it the outcomes, ask again.
 *
 * It keeps no state of its own. Where a run stands is read from the session, so the same loop
 * starts a run, carries one on after an approval, and picks one up after a crash. Lesson 10.
 */
import { finish } from "../call/report.ts";
import { untilSoonAfter } from "../clock.ts";
import { messageOf, refused } from "../outcome.ts";
import type { Running } from "../part.ts";
import type { Events, RunResult } from "../record/events.ts";
import { callsOf, textOf } from "../record/messages.ts";
import type { SessionRecord } from "../record/record.ts";
import { askModel } from "./ask-model.ts";
import { dispatch, openCalls } from "./dispatch.ts";
import {
  DEFAULT_MAX_TURNS,
  type Ending,
  firstStop,
  interruption,
  turnCap,
  wholeTurn,
} from "./stops.ts";

/** A model that has been told twice will rarely get it right the third time. */
const MAX_OBJECTIONS = 2;

/** Records a prompt. `runLoop` then acts on it. */
export function beginRun(session: SessionRecord, opening: Events["run_started"]): void {
  closeOpenCalls(session, "a new prompt came first");
  session.emit({
    type: "run_started",
    prompt: opening.prompt.toWellFormed(),
    attachment: opening.attachment?.toWellFormed(),
    media: opening.media,
  });
}

/** Carries the session's run forward until it ends or has to wait. Never rejects. */
export async function runLoop(run: Running): Promise<RunResult> {
  const { session, signal } = run;
  if (!session.run) return { reason: "done", text: "", detail: "No run is unfinished." };
  try {
    // After an approval or a crash, the last turn still has work in it.
    let ending = await actOnTurn(run);
    while (!ending) {
      const turned = (await stopFor(run)) ?? (await askModel(run));
      ending = turned === "answered" ? await actOnTurn(run) : turned;
    }
    return endRun(session, ending);
  } catch (error) {
    const failure: Ending = { reason: "model_error", detail: messageOf(error) };
    return endRun(session, interruption(signal) ?? failure);
  }
}

/** Returns the reason not to ask the model again, if there is one. */
export function stopFor({ kernel, session, signal }: Running): Promise<Ending | undefined> {
  const cap = turnCap(kernel.settings.maxTurns ?? DEFAULT_MAX_TURNS);
  return firstStop([...kernel.all("stop"), cap], session, signal);
}

/** Governs the last turn's calls, or reviews its answer. Returns an ending if it finds one. */
async function actOnTurn(run: Running): Promise<Ending | undefined> {
  const { kernel, session, signal } = run;
  const { turn, objections = 0 } = session.run ?? {};
  if (!turn) return undefined;
  const hasCalls = callsOf(turn.blocks).length > 0;
  if (turn.finish === "complete" && hasCalls) return dispatch(run);
  if (turn.finish === "paused" && !hasCalls) return undefined;

  closeOpenCalls(session, "its turn was not complete");
  for (const review of [wholeTurn, ...kernel.all("review")]) {
    const reviewing = Promise.resolve(review(turn, session));
    const objection = await untilSoonAfter(session.clock, signal, reviewing);
    if (objection === "aborted") return interruption(signal);
    if (!objection.value) continue;
    const { feedback, ...ending } = objection.value;
    if (!feedback || objections >= MAX_OBJECTIONS) return ending;
    session.emit({ type: "note_added", text: feedback, objection: true });
    return undefined;
  }
  return { reason: "done" };
}

export function closeOpenCalls(session: SessionRecord, why: string): void {
  for (const call of openCalls(session)) {
    finish(call, refused("not_run", `${call.name} did not run: ${why}.`));
  }
}

export function endRun(session: SessionRecord, ending: Ending): RunResult {
  const result = { text: textOf(session.run?.turn?.blocks ?? []), ...ending };
  session.emit({ type: "run_finished", ...result });
  return result;
}
