/**
 * One request to the model: prepare the input, stream the turn, record it. The size of an input is
 * only an estimate, so when the provider says that it does not fit, this makes room and asks again.
 */

import { until } from "../clock.ts";
import type { Delta, FinishedTurn } from "../record/events.ts";
import { argumentText, type Block } from "../record/messages.ts";
import type { SessionRecord } from "../record/record.ts";
import { type Model, ModelError, type ModelInput, type Turn } from "./model.ts";
import { type Ending, firstStop, interruption, type Later, type Stop } from "./stops.ts";

export interface ModelAccess {
  readonly model: Model;
  /** `overflow` is the provider's error, when the last input turned out not to fit. */
  prepare(session: SessionRecord, signal?: AbortSignal, overflow?: ModelError): Promise<ModelInput>;
  readonly stops: readonly Later<Stop>[];
}

/** Making room can take more than one try. */
const MAX_OVERFLOWS = 3;

/** Returns an ending if the run was stopped before the turn came. Rejects if the model fails. */
export async function askModel(
  session: SessionRecord,
  { model, prepare, stops }: ModelAccess,
  signal?: AbortSignal,
): Promise<Ending | undefined> {
  let hasSpoken = false;
  const onDelta = (delta: Delta): void => {
    hasSpoken ||= delta.type === "text_delta";
    if (!signal?.aborted) session.emit(delta);
  };
  let overflow: ModelError | undefined;
  for (let overflows = 0; ; overflows++) {
    const before = session.messages;
    const { system, tools, messages } = await prepare(session, signal, overflow);
    // A compaction spends tokens, so after one the stops are asked again.
    const ending = messages === before ? undefined : await firstStop(stops, session, signal);
    if (ending) return ending;
    const request = { system, tools, messages, signal, turn: session.root.state.usage.turns };
    session.emit({ type: "turn_started", model: model.name });
    try {
      const turn = await until(signal, model.stream(request, onDelta));
      if (turn === "aborted") return interruption(signal);
      session.emit(finished(turn.value, model, session));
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
