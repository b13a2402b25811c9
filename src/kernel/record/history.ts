/**
 * The messages that a model is sent, built from events. Providers refuse a conversation in which
 * a call lacks its result or a message is empty, so here such a conversation cannot be built:
 * results wait until their turn has them all, and then go in together. Lesson 10.
 */
import type { Media } from "../outcome.ts";
import type { Event, EventOf, FinishedTurn } from "./events.ts";
import { callsOf, type Message, type Result } from "./messages.ts";

export class History {
  /** Only appended to, until a part replaces the whole list. Token counts rely on that. */
  messages: Message[] = [];
  /** The last turn's calls, in order, each with its result once there is one. */
  readonly awaited = new Map<string, Result | undefined>();
  /** For calls whose input a person changed, what the model is told of that. */
  readonly #changes = new Map<string, string>();
  /** Notes that came between a turn and its results. */
  readonly #late: Message[] = [];

  apply(event: Event): void {
    switch (event.type) {
      case "run_started": {
        const text = [event.prompt, event.attachment ?? []].flat().join("\n\n");
        this.messages.push({ role: "user", text, ...mediaOf(event) });
        break;
      }
      case "note_added":
        this.addNote(event);
        break;
      case "turn_finished":
        this.#addTurn(event);
        break;
      case "approval_answered": {
        const { callId, by, input } = event;
        if (!input) break;
        this.#changes.set(callId, `[${by} changed the arguments to ${JSON.stringify(input)}]\n`);
        break;
      }
      case "call_finished":
        this.addResult(this.resultOf(event));
        this.#changes.delete(event.callId);
    }
  }

  resultOf(ending: EventOf<"call_finished">): Result {
    const { callId, status } = ending;
    const output = (this.#changes.get(callId) ?? "") + (ending.output || "(no output)");
    return { callId, output, isError: status !== "ok", ...mediaOf(ending) };
  }

  addNote(note: { readonly text: string; readonly media?: readonly Media[] }): void {
    const list = this.awaited.size > 0 ? this.#late : this.messages;
    list.push({ role: "note", text: note.text, ...mediaOf(note) });
  }

  /** Does nothing unless the last turn is waiting for this result. */
  addResult(result: Result): void {
    if (!this.awaited.has(result.callId) || this.awaited.get(result.callId)) return;
    const results = [...this.awaited.set(result.callId, result).values()];
    if (!results.every((each) => each !== undefined)) return;
    this.messages.push({ role: "results", results }, ...this.#late.splice(0));
    this.awaited.clear();
  }

  #addTurn({ blocks, model }: FinishedTurn): void {
    if (blocks.every((block) => block.type === "thinking")) return;
    this.messages.push({ role: "assistant", blocks, model });
    for (const { id } of callsOf(blocks)) this.awaited.set(id, undefined);
  }
}

/** A journal that does not keep exact events has no picture's bytes. */
function mediaOf({ media }: { media?: readonly Media[] }): { media?: readonly Media[] } {
  const whole = media?.filter(({ data }) => data !== "");
  return whole?.length ? { media: whole } : {};
}
