/**
 * The messages that a model is sent, built from events. Providers refuse a conversation in which
 * a call lacks its result or a message is empty, so here such a conversation cannot be built:
 * results wait until their turn has them all, and then go in together.
 */

import { cut } from "./cut.ts";
import type { Event, EventOf, FinishedTurn } from "./events.ts";
import type { Compaction } from "./messages.ts";
import { callsOf, type Message, type Result } from "./messages.ts";

const DROPPED = "[old output dropped to save room]";

export class History {
  /** Only appended to, until a compaction replaces the list. Token counts rely on that. */
  messages: Message[] = [];
  /** The last turn's calls, in order, each with its result once there is one. */
  #awaited = new Map<string, Result | undefined>();
  #missing = 0;

  apply(event: Event): void {
    switch (event.type) {
      case "run_started":
        this.messages.push({
          role: "user",
          text: [event.prompt, event.attachment ?? []].flat().join("\n\n"),
        });
        break;
      case "note_added":
        this.messages.push({ role: "note", text: event.text });
        break;
      case "turn_finished":
        this.#addTurn(event);
        break;
      case "call_finished":
        this.#addResult(event);
        break;
      case "compacted":
        this.messages = compacted(this.messages, event);
    }
  }

  #addTurn({ blocks, model }: FinishedTurn): void {
    if (blocks.every((block) => block.type === "thinking")) return;
    this.messages.push({ role: "assistant", blocks, model });
    for (const { id } of callsOf(blocks)) this.#awaited.set(id, undefined);
    this.#missing = this.#awaited.size;
  }

  #addResult({ callId, output, status }: EventOf<"call_finished">): void {
    if (!this.#awaited.has(callId)) return;
    this.#awaited.set(callId, {
      callId,
      output: output || "(no output)",
      isError: status !== "ok",
    });
    if (--this.#missing > 0) return;
    const results = [...this.#awaited.values()].filter((each) => each !== undefined);
    this.messages.push({ role: "results", results });
    this.#awaited = new Map();
  }
}

export function compacted(messages: readonly Message[], compaction: Compaction): Message[] {
  const { upTo, summary, keep = [], outputLength } = compaction;
  const old = messages.slice(0, upTo);
  const recent = messages.slice(upTo);
  const left: Message[] =
    summary === undefined
      ? old.map((message) => withLessOutput(message, outputLength))
      : [...keep.flatMap((index) => old[index] ?? []), { role: "note", text: summary }];
  return [...left, ...recent].map(withoutThinking);
}

function withLessOutput(message: Message, length?: number): Message {
  if (message.role !== "results") return message;
  const shorten = (output: string): string =>
    length ? cut(output, length) : output.length > DROPPED.length ? DROPPED : output;
  const results = message.results.map((result) => ({ ...result, output: shorten(result.output) }));
  return { role: "results", results };
}

/** A provider signs thinking together with all earlier messages, so a compaction voids it. */
export function withoutThinking(message: Message): Message {
  if (message.role !== "assistant") return message;
  return { ...message, blocks: message.blocks.filter((block) => block.type !== "thinking") };
}
