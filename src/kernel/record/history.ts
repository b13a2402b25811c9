/**
 * The messages that a model is sent, built from events. Providers refuse a conversation in which
 * a call lacks its result or a message is empty, so here such a conversation cannot be built:
 * results wait until their turn has them all, and then go in together.
 */

import type { Media } from "../outcome.ts";
import { cut } from "../text.ts";
import type { Event, EventOf, FinishedTurn } from "./events.ts";
import { leftOut } from "../media.ts";
import { type Compaction, callsOf, type Message, type Result } from "./messages.ts";

const WAITS = "waits for approval. You will be told how it ends. Do not call it again.";
const DROPPED = "[old output dropped to save room]";

export class History {
  /** Only appended to, until a compaction replaces the list. Token counts rely on that. */
  messages: Message[] = [];
  /** The last turn's calls, in order, each with its result once there is one. */
  #awaited = new Map<string, Result | undefined>();
  /** Calls that the model was told are waiting. */
  readonly #setAside = new Set<string>();
  /** For calls whose input a person changed, what the model is told of that. */
  readonly #changes = new Map<string, string>();
  /** Endings of calls that were set aside. They may not come between a turn and its results. */
  readonly #late: Message[] = [];

  apply(event: Event): void {
    switch (event.type) {
      case "run_started": {
        const text = [event.prompt, event.attachment ?? []].flat().join("\n\n");
        this.messages.push({ role: "user", text, ...mediaOf(event) });
        break;
      }
      case "note_added":
        this.messages.push({ role: "note", text: event.text });
        break;
      case "turn_finished":
        this.#addTurn(event);
        break;
      case "approval_answered":
        if (!event.input) break;
        this.#changes.set(
          event.callId,
          `[${event.by} changed the arguments to ${JSON.stringify(event.input)}]\n`,
        );
        break;
      case "call_set_aside":
        this.#setAside.add(event.callId);
        this.#addResult({ callId: event.callId, output: `${event.tool} ${WAITS}`, isError: false });
        break;
      case "call_finished":
        this.#addEnding(event);
        break;
      case "compacted":
        this.messages = compacted(this.messages, event);
    }
  }

  #addTurn({ blocks, model }: FinishedTurn): void {
    if (blocks.every((block) => block.type === "thinking")) return;
    this.messages.push({ role: "assistant", blocks, model });
    for (const { id } of callsOf(blocks)) this.#awaited.set(id, undefined);
  }

  #addEnding(event: EventOf<"call_finished">): void {
    const { callId, tool, status } = event;
    const output = (this.#changes.get(callId) ?? "") + (event.output || "(no output)");
    this.#changes.delete(callId);
    if (!this.#setAside.delete(callId)) {
      this.#addResult({ callId, output, isError: status !== "ok", ...mediaOf(event) });
      return;
    }
    const text = `The call of ${tool} that was waiting has ended (${status}). Its result: ${output}`;
    this.#late.push({ role: "note", text, ...mediaOf(event) });
    if (this.#awaited.size === 0) this.messages.push(...this.#late.splice(0));
  }

  #addResult(result: Result): void {
    if (!this.#awaited.has(result.callId)) return;
    const results = [...this.#awaited.set(result.callId, result).values()];
    if (!results.every((each) => each !== undefined)) return;
    this.messages.push({ role: "results", results }, ...this.#late.splice(0));
    this.#awaited = new Map();
  }
}

/** A journal that does not keep exact events has no picture's bytes. */
function mediaOf({ media = [] }: { media?: readonly Media[] }): { media?: readonly Media[] } {
  const whole = media.filter(({ data }) => data !== "");
  return whole.length > 0 ? { media: whole } : {};
}

export function compacted(messages: readonly Message[], compaction: Compaction): Message[] {
  const { upTo, summary, keep = [], mediaOnly } = compaction;
  const old = messages
    .slice(0, upTo)
    .map((message) => withoutMedia(mediaOnly ? message : withLessOutput(message, compaction)));
  const left = summary === undefined ? old : keep.flatMap((index) => old[index] ?? []);
  // A conversation may not open with the model's turn.
  const at = left[0]?.role === "assistant" ? 0 : left.length;
  if (summary !== undefined) left.splice(at, 0, { role: "note", text: summary });
  return [...left, ...messages.slice(upTo)].map(withoutThinking);
}

/** Puts a line in the place of each picture. */
export function withoutMedia(message: Message, why = "to save room"): Message {
  if (message.role === "assistant") return message;
  if (message.role !== "results") {
    const { role, text, media } = message;
    return media ? { role, text: `${text}\n${leftOut(media, why)}` } : message;
  }
  const results = message.results.map(({ media, ...result }) =>
    media ? { ...result, output: `${result.output}\n${leftOut(media, why)}` } : result,
  );
  return { role: "results", results };
}

function withLessOutput(message: Message, { outputLength: length, spare }: Compaction): Message {
  if (message.role !== "results") return message;
  const shorten = (output: string): string =>
    length ? cut(output, length) : output.length > DROPPED.length ? DROPPED : output;
  const results = message.results.map((result) =>
    spare?.includes(result.callId) ? result : { ...result, output: shorten(result.output) },
  );
  return { role: "results", results };
}

/** A provider signs thinking together with all earlier messages, so a compaction voids it. */
export function withoutThinking(message: Message): Message {
  if (message.role !== "assistant") return message;
  return { ...message, blocks: message.blocks.filter((block) => block.type !== "thinking") };
}
