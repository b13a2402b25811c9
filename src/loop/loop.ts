/**
 * The agent loop: ask the model, govern what it proposes, show it the outcomes, ask again.
 *
 * It keeps nothing of its own. Where a run stands is read from the session's state, so the same
 * loop starts a run, carries one on after an approval, and picks one up after a crash.
 */

import { deadline, TIME_UP, within } from "../kernel/clock.ts";
import { messageOf, refused } from "../kernel/outcome.ts";
import type { FinishedTurn, RunResult } from "../session/events.ts";
import { argumentText, type Block, callsOf, textOf } from "../session/messages.ts";
import type { SessionRecord, SessionView } from "../session/record.ts";
import { finish } from "../session/report.ts";
import type { Run } from "../session/state.ts";
import { type Dispatcher, dispatch, openCalls } from "./dispatch.ts";
import { type Delta, type Model, ModelError, type ModelInput, type Turn } from "./model.ts";

/** The text is the last turn's, unless one is given. */
export type Ending = Omit<RunResult, "text"> & { readonly text?: string };

/** Asked before each request to the model. */
export type Stop<S = SessionRecord> = (session: S) => Ending | undefined;

/** Asked about each turn that would end the run. An objection sends it back to the model. */
export type Review = (turn: FinishedTurn, session: SessionView) => Objection | undefined;

export interface Objection extends Ending {
  /** What to tell the model. Without it, asking again would not help. */
  readonly feedback?: string;
}

export interface Loop extends Dispatcher {
  readonly model: Model;
  /** `overflow` is the provider's complaint, when the last input turned out not to fit. */
  prepare(session: SessionRecord, signal?: AbortSignal, overflow?: ModelError): Promise<ModelInput>;
  readonly stops: readonly Stop[];
  readonly reviews?: readonly Review[];
  readonly deadlineMs?: number;
}

/** A model that has been told twice will rarely get it right the third time. */
const MAX_OBJECTIONS = 2;
/** The size of an input is an estimate, so making room may take more than one go. */
const MAX_OVERFLOWS = 3;

/** Carries the session's run forward until it ends or has to wait. Never rejects. */
export async function runLoop(
  session: SessionRecord,
  loop: Loop,
  interrupt?: AbortSignal,
): Promise<RunResult> {
  const { run } = session;
  if (!run) return { reason: "done", text: "", detail: "No run is unfinished." };
  const { signal, cancel } = deadline(session.clock, loop.deadlineMs, interrupt);
  let ending: Ending | undefined;
  try {
    while (!ending) {
      if (run.turn) ending = await actOn(run.turn, run, session, loop, signal);
      ending ??= interruption(signal) ?? stopped(session, loop);
      ending ??= await takeTurn(session, loop, signal);
    }
  } catch (error) {
    ending = interruption(signal) ?? { reason: "model_error", detail: messageOf(error) };
  }
  cancel();
  const result = { text: textOf(run.turn?.blocks ?? []), ...ending };
  session.emit({ type: "run_finished", ...result });
  return result;
}

async function actOn(
  turn: FinishedTurn,
  run: Run,
  session: SessionRecord,
  loop: Loop,
  signal?: AbortSignal,
): Promise<Ending | undefined> {
  if (turn.finish === "complete" && callsOf(turn.blocks).length > 0) {
    await dispatch(session, loop, signal);
    return openCalls(session).length > 0 ? { reason: "awaiting_approval" } : undefined;
  }
  if (turn.finish === "paused" && callsOf(turn.blocks).length === 0) return undefined;
  for (const call of openCalls(session)) {
    finish(call, refused("not_run", `${call.name} did not run: its turn was not complete.`));
  }
  const objection = firstOf(loop.reviews ?? [], (review) => review(turn, session));
  if (!objection) return { reason: "done" };
  const { feedback, ...ending } = objection;
  if (!feedback || run.objections >= MAX_OBJECTIONS) return ending;
  session.emit({ type: "note_added", text: feedback, objection: true });
  return undefined;
}

async function takeTurn(
  session: SessionRecord,
  loop: Loop,
  signal?: AbortSignal,
): Promise<Ending | undefined> {
  let hasSpoken = false;
  const onDelta = (delta: Delta): void => {
    hasSpoken ||= delta.type === "text_delta";
    if (!signal?.aborted) session.emit({ ...delta });
  };
  let overflow: ModelError | undefined;
  for (let overflows = 0; ; overflows++) {
    const before = session.messages;
    const { system, tools, messages } = await loop.prepare(session, signal, overflow);
    // Making room may have spent tokens, so the loop asks its stops again.
    const ending = messages === before ? undefined : stopped(session, loop);
    if (ending) return ending;
    const request = { system, tools, messages, signal, turn: session.root.state.usage.turns };
    try {
      const streaming = loop.model.stream(request, onDelta);
      const turn = await within(session.clock, Infinity, signal, streaming);
      if (typeof turn === "string") return interruption(signal);
      session.emit(finished(turn.value, loop.model, session));
      return undefined;
    } catch (error) {
      if (!(error instanceof ModelError && error.kind === "overflow")) throw error;
      if (overflows === MAX_OVERFLOWS) throw error;
      if (hasSpoken) onDelta({ type: "turn_restarted", reason: error.message });
      overflow = error;
    }
  }
}

/** Models repeat ids and leave them out, so every call gets one of ours. */
function finished(turn: Turn, model: Model, session: SessionRecord): FinishedTurn {
  const blocks = turn.blocks
    .filter((block) => block.type !== "text" || block.text.trim() !== "")
    .map((block): Block => {
      if (block.type !== "call") return { ...block, text: block.text.toWellFormed() };
      const { type, id: wireId, native } = block;
      const name = String(block.name ?? "").toWellFormed();
      const text = argumentText(block.arguments).toWellFormed();
      return { type, id: session.newCallId(), wireId, name, arguments: text, native };
    });
  const { finish = "complete", usage } = turn;
  return { type: "turn_finished", model: turn.model ?? model.name, blocks, finish, usage };
}

function stopped(session: SessionRecord, { stops }: Loop): Ending | undefined {
  return firstOf(stops, (stop) => stop(session));
}

function interruption(signal?: AbortSignal): Ending | undefined {
  if (!signal?.aborted) return undefined;
  if (signal.reason !== TIME_UP) return { reason: "aborted" };
  return { reason: "deadline", detail: 'The run is out of time. Raise "deadlineMs" for more.' };
}

function firstOf<T, R>(items: readonly T[], ask: (item: T) => R | undefined): R | undefined {
  for (const item of items) {
    const answer = ask(item);
    if (answer) return answer;
  }
  return undefined;
}
