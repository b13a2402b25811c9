/**
 * The messages that a model is sent, built from events. Providers refuse a conversation in which
 * a call lacks its result or a message is empty, so here such a conversation cannot be built:
 * results wait until their turn has them all, and then go in together.
 */
import type { Event, FinishedTurn } from "./events.ts";
import { callsOf, type Message, type Result } from "./messages.ts";

export const DROPPED_OUTPUT = "[old output dropped to save room]";

export class History {
  /** Appended to, until a compaction replaces it. So what is known of a list stays true of it. */
  messages: Message[] = [];
  /** The last turn's calls, in order, each with its result once there is one. */
  #awaited = new Map<string, Result | undefined>();
  #missing = 0;

  apply(event: Event): void {
    if (event.type === "run_started") this.messages.push({ role: "user", text: event.prompt });
    if (event.type === "note_added") this.messages.push({ role: "note", text: event.text });
    if (event.type === "turn_finished") this.#addTurn(event);
    if (event.type === "call_finished" && this.#awaited.has(event.callId)) {
      const { callId, output, status } = event;
      this.#addResult({ callId, output: output || "(no output)", isError: status !== "ok" });
    }
    if (event.type === "compacted") {
      this.messages = compacted(this.messages, event.upTo, event.summary);
    }
  }

  #addTurn({ blocks, model }: FinishedTurn): void {
    if (blocks.every((block) => block.type === "thinking")) return;
    this.messages.push({ role: "assistant", blocks, model });
    for (const { id } of callsOf(blocks)) this.#awaited.set(id, undefined);
    this.#missing = this.#awaited.size;
  }

  #addResult(result: Result): void {
    this.#awaited.set(result.callId, result);
    if (--this.#missing > 0) return;
    const results = [...this.#awaited.values()].filter((each) => each !== undefined);
    this.messages.push({ role: "results", results });
    this.#awaited = new Map();
  }
}

/** What a compaction leaves. The first prompt and the latest are always kept word for word. */
export function compacted(messages: readonly Message[], upTo: number, summary?: string): Message[] {
  const [old, recent] = [messages.slice(0, upTo), messages.slice(upTo)];
  if (summary === undefined) return [...old.map(withoutOutput), ...recent].map(withoutThinking);

  const latest = messages.findLast((message) => message.role === "user");
  const tasks = old.filter((message, index) => index === 0 || message === latest);
  const note: Message = { role: "note", text: summary };
  return [...tasks, note, ...recent.map(withoutThinking)];
}

function withoutOutput(message: Message): Message {
  if (message.role !== "results") return message;
  const results = message.results.map((result) =>
    result.output.length > DROPPED_OUTPUT.length ? { ...result, output: DROPPED_OUTPUT } : result,
  );
  return { role: "results", results };
}

/** A signature on thinking covers all that came before it, and that has just changed. */
export function withoutThinking(message: Message): Message {
  if (message.role !== "assistant") return message;
  return { ...message, blocks: message.blocks.filter((block) => block.type !== "thinking") };
}
