/** Some servers leave a model's thinking in its text, as `<think>…</think>`. This takes it out. */
import type { Delta } from "../../kernel/record/events.ts";

const OPEN = "<think>";
const CLOSE = "</think>";

export class ThinkTags {
  thinking = "";
  text = "";
  /** `loose` is text that may yet prove to be thinking, since some templates omit the opening tag. */
  #phase: "start" | "thinking" | "loose" | "text" = "start";
  /** Kept back because it may be the start of a tag. */
  #held = "";
  readonly #onDelta: (delta: Delta) => void;

  constructor(onDelta: (delta: Delta) => void) {
    this.#onDelta = onDelta;
  }

  push(piece: string): void {
    let rest = this.#held + piece;
    if (this.#phase === "start") {
      this.#held = rest;
      // Reading all that is held again for each blank piece would take quadratic time.
      if (piece.trim() === "") return;
      const start = rest.trimStart();
      if (OPEN.startsWith(start) && start !== OPEN) return;
      this.#phase = start.startsWith(OPEN) ? "thinking" : "loose";
      if (this.#phase === "thinking") rest = start.slice(OPEN.length);
    }
    const at = this.#phase === "text" ? -1 : rest.indexOf(CLOSE);
    if (at >= 0) {
      this.#show(rest.slice(0, at));
      rest = this.#close() + rest.slice(at + CLOSE.length);
    }
    const tag = rest.lastIndexOf("<");
    const mayBeTag = this.#phase !== "text" && tag >= 0 && CLOSE.startsWith(rest.slice(tag));
    this.#held = mayBeTag ? rest.slice(tag) : "";
    this.#show(mayBeTag ? rest.slice(0, tag) : rest);
  }

  /** Takes thinking that came in a field of its own. */
  think(piece: string): void {
    this.thinking += piece;
    if (piece) this.#onDelta({ type: "thinking_delta", text: piece });
  }

  end(): void {
    this.#show(this.#held);
  }

  /** Gives the tag back if it closed nothing, and is only being talked about. */
  #close(): string {
    const wasLoose = this.#phase === "loose";
    this.#phase = "text";
    if (!wasLoose) return "";
    const isQuoted = /[`"']$/.test(this.text) || this.text.split("```").length % 2 === 0;
    // A server that sends thinking in a field of its own leaves none in the text.
    if (isQuoted || this.text.includes(OPEN) || this.thinking !== "") return CLOSE;
    if (this.text) {
      this.#onDelta({ type: "turn_restarted", reason: "That was the model's thinking." });
    }
    this.thinking += this.text;
    this.text = "";
    return "";
  }

  #show(piece: string): void {
    const text = this.#phase === "text" && this.text === "" ? piece.trimStart() : piece;
    if (this.#phase === "thinking") this.think(text);
    else if (text) {
      this.text += text;
      this.#onDelta({ type: "text_delta", text });
    }
  }
}
