/**
 * The agent loop: ask the model, govern what it proposes, show it the outcomes, ask again.
 *
 * It keeps no state of its own. Where a run stands is read from the session, so the same loop
 * starts a run, carries one on after an approval, and picks one up after a crash.
 */

import { until, untilSoonAfter } from "../clock.ts";
import { messageOf, refused } from "../outcome.ts";
import type { Happening, RunResult } from "../record/events.ts";
import { callsOf, textOf } from "../record/messages.ts";
import { withdraw } from "../call/report.ts";
import type { SessionRecord } from "../record/record.ts";
import { askModel, type ModelAccess } from "./ask-model.ts";
import { type Dispatcher, dispatch, openCalls } from "./dispatch.ts";
import { type Ending, firstStop, interruption, type Later, type Review } from "./stops.ts";

export interface Loop extends ModelAccess, Dispatcher {
  readonly reviews?: readonly Later<Review>[];
  /** Returns texts to put before the model along with a prompt. */
  brief?(session: SessionRecord, prompt: string): Promise<string[]>;
}

/** A model that has been told twice will rarely get it right the third time. */
const MAX_OBJECTIONS = 2;

/** Starts a run with a prompt. Never rejects. */
export async function startRun(
  session: SessionRecord,
  loop: Loop,
  { prompt, attachment, media }: Omit<Extract<Happening, { type: "run_started" }>, "type">,
  signal?: AbortSignal,
): Promise<RunResult> {
  // The briefs come first, so that a crash cannot leave a prompt in the journal without them.
  let briefs: string[] = [];
  let failure: Ending | undefined;
  try {
    const waited = await until(signal, loop.brief?.(session, prompt));
    if (waited !== "aborted") briefs = waited.value ?? [];
  } catch (error) {
    failure = { reason: "model_error", detail: `An extension's brief broke: ${messageOf(error)}` };
  }
  closeOpenCalls(session, "a new prompt came first");
  session.emit({
    type: "run_started",
    prompt: prompt.toWellFormed(),
    attachment: attachment?.toWellFormed(),
    media,
  });
  for (const text of briefs) session.emit({ type: "note_added", text: text.toWellFormed() });
  return failure ? endRun(session, failure) : runLoop(session, loop, signal);
}

/** Carries the session's run forward until it ends or has to wait. Never rejects. */
export async function runLoop(
  session: SessionRecord,
  loop: Loop,
  signal?: AbortSignal,
): Promise<RunResult> {
  if (!session.run) return { reason: "done", text: "", detail: "No run is unfinished." };
  try {
    // After an approval or a crash, the last turn still has work in it.
    let ending = await actOnTurn(session, loop, signal);
    while (!ending) {
      ending = await firstStop(loop.stops, session, signal);
      ending ??= await askModel(session, loop, signal);
      ending ??= await actOnTurn(session, loop, signal);
    }
    return endRun(session, ending);
  } catch (error) {
    const failure: Ending = { reason: "model_error", detail: messageOf(error) };
    return endRun(session, interruption(signal) ?? failure);
  }
}

/** Governs the last turn's calls, or reviews its answer. Returns an ending if it finds one. */
async function actOnTurn(
  session: SessionRecord,
  loop: Loop,
  signal?: AbortSignal,
): Promise<Ending | undefined> {
  const { run } = session;
  if (!run?.turn) return undefined;
  const { turn } = run;
  const hasCalls = callsOf(turn.blocks).length > 0;
  if (turn.finish === "complete" && hasCalls) return dispatch(session, loop, signal);
  if (turn.finish === "paused" && !hasCalls) return undefined;

  closeOpenCalls(session, "its turn was not complete");
  for (const review of loop.reviews ?? []) {
    const objection = await untilSoonAfter(
      session.clock,
      signal,
      Promise.resolve(review(turn, session)),
    );
    if (objection === "aborted") return interruption(signal);
    if (!objection.value) continue;
    const { feedback, ...ending } = objection.value;
    if (!feedback || run.objections >= MAX_OBJECTIONS) return ending;
    session.emit({ type: "note_added", text: feedback, objection: true });
    return undefined;
  }
  return { reason: "done" };
}

function closeOpenCalls(session: SessionRecord, why: string): void {
  for (const call of openCalls(session)) {
    withdraw(call, refused("not_run", `${call.name} did not run: ${why}.`));
  }
}

function endRun(session: SessionRecord, ending: Ending): RunResult {
  const result = { text: textOf(session.run?.turn?.blocks ?? []), ...ending };
  session.emit({ type: "run_finished", ...result });
  return result;
}
