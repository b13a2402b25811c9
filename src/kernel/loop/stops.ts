/**
 * A model does not know when to give up, and some turns only look like answers. A stop ends a run,
 * and a review sends a turn back. Parts add both. These are the kernel's own. Lesson 10.
 */

import { TimeUp, until } from "../clock.ts";
import type { FinishedTurn, RunResult } from "../record/events.ts";
import { callsOf, textOf } from "../record/messages.ts";
import type { SessionRecord, SessionView } from "../record/record.ts";
import type { Eventually } from "../tool.ts";

/** The text is the last turn's, unless one is given. */
export type Ending = Omit<RunResult, "text"> & { readonly text?: string };

/** Asked before each request to the model. */
export type Stop<S = SessionRecord> = (session: S) => Ending | undefined;

/** Asked about each turn that would end the run. An objection sends it back to the model. */
export type Review = (turn: FinishedTurn, session: SessionView) => Objection | undefined;

export interface Objection extends Ending {
  /** What to tell the model. Without it, the run ends at once. */
  readonly feedback?: string;
}

/** The same function, but it may also return a promise. */
export type Later<F extends (...args: never[]) => unknown> = (
  ...args: Parameters<F>
) => Eventually<ReturnType<F>>;

/** An interruption, or else the ending of the first stop that has one. */
export async function firstStop(
  stops: readonly Later<Stop>[],
  session: SessionRecord,
  signal?: AbortSignal,
): Promise<Ending | undefined> {
  for (const stop of stops) {
    if (signal?.aborted) break;
    const ending = stop(session);
    if (!ending) continue;
    const waited = await until(signal, ending);
    if (waited !== "aborted" && waited.value) return waited.value;
  }
  return interruption(signal);
}

export function interruption(signal?: AbortSignal): Ending | undefined {
  if (!signal?.aborted) return undefined;
  if (!(signal.reason instanceof TimeUp)) return { reason: "aborted" };
  return { reason: "deadline", detail: 'The run is out of time. Raise "deadlineMs" for more.' };
}

/** Enough for a real task, and a bound on what a confused model can spend. */
export const DEFAULT_MAX_TURNS = 50;

export function turnCap(most: number): Stop {
  return ({ run }) => {
    if (!run || run.turns < most) return undefined;
    const detail = `The run reached ${most} turns. Prompt again to go on, or raise "maxTurns".`;
    return { reason: "max_turns", detail };
  };
}

/** Sends back a turn that was cut off, refused or empty. */
export const wholeTurn: Review = ({ finish, blocks }) => {
  if (finish === "refused") {
    return { reason: "model_error", detail: "The provider refused to complete the turn." };
  }
  if (finish === "cut") {
    const detail = 'The turn was cut off at the token limit. Raise "maxOutputTokens".';
    const feedback = "Your turn was cut off, so none of its calls ran. Take smaller steps.";
    return { reason: "truncated", detail, ...(callsOf(blocks).length > 0 && { feedback }) };
  }
  if (textOf(blocks) !== "") return undefined;
  // Ollama drops a call that it cannot read, and sends an empty turn in its place.
  const feedback =
    "Your turn was empty. Call a tool by its exact name, with valid JSON, or give your answer.";
  const detail = "The model keeps sending empty turns, or calls that its server cannot read.";
  return { reason: "model_error", detail, feedback };
};
