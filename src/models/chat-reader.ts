/**
 * Chat Completions: the stream. Dozens of servers speak it and no two alike, so each rule here is
 * the most lenient one that cannot misread a correct server.
 */

import type { Turn } from "../loop/model.ts";
import { fields, items, text } from "../schema/loose.ts";
import type { JsonObject } from "../schema/values.ts";
import type { Delta } from "../session/events.ts";
import type { Block, Usage } from "../session/messages.ts";
import { ThinkTags } from "./think-tags.ts";
import { jsonText, type TurnReader, throwIfOverflowed, usageOf } from "./wire.ts";

interface Draft {
  readonly index: unknown;
  id: string;
  name: string;
  arguments: string;
  native?: JsonObject;
}

export class ChatReader implements TurnReader {
  readonly #onDelta: (delta: Delta) => void;
  readonly #content: ThinkTags;
  readonly #calls: Draft[] = [];
  /** Thinking, under the names of the fields that it came in, which is how it must go back. */
  readonly #native: JsonObject = {};
  readonly #details: JsonObject[] = [];
  #thinking = "";
  #reason = "";
  #usage: Usage | undefined;

  constructor(onDelta: (delta: Delta) => void) {
    this.#onDelta = onDelta;
    this.#content = new ThinkTags(onDelta);
  }

  read(event: JsonObject): boolean {
    const choice = items(event.choices)[0] ?? {};
    const usage = fields(event.usage ?? choice.usage);
    this.#usage = usageOf([usage.prompt_tokens], usage.completion_tokens) ?? this.#usage;
    this.#reason = text(choice.finish_reason) || this.#reason;

    const delta = fields(choice.delta ?? choice.message);
    this.#readThinking(delta);
    this.#content.push(text(delta.content) + text(delta.refusal));
    for (const part of items(delta.content)) {
      for (const thought of items(part.thinking)) this.#think(text(thought.text));
      this.#content.push(text(part.text));
    }
    const legacy = delta.function_call ? [{ function: delta.function_call }] : [];
    for (const fragment of [...items(delta.tool_calls), ...legacy]) this.#readCall(fragment);
    // Usage comes after the finish reason, so only the end of the stream is the end.
    return false;
  }

  turn(closed: boolean): Turn | undefined {
    const reason = this.#reason;
    if (!closed && !reason) return undefined;
    throwIfOverflowed(reason);
    if (["error", "aborted", "insufficient_system_resource"].includes(reason)) return undefined;

    this.#content.end();
    if (this.#details.length > 0) this.#native.reasoning_details = this.#details;
    const native = Object.keys(this.#native).length > 0 ? this.#native : undefined;
    const thinking = this.#thinking + this.#content.thinking;
    const blocks: Block[] = [
      ...(thinking || native ? [{ type: "thinking", text: thinking, native } as const] : []),
      { type: "text", text: this.#content.text },
      ...this.#calls.map(({ index: _, ...call }) => ({ type: "call", ...call }) as const),
    ];
    return { blocks, finish: finishOf(reason), usage: this.#usage };
  }

  #readCall(fragment: JsonObject): void {
    const { name, arguments: piece } = fields(fragment.function);
    const id = text(fragment.id);
    const index = fragment.index ?? undefined;
    let call = this.#calls.findLast((known) => isContinuedBy(known, index, id, text(name)));
    if (!call) {
      call = { index, id: "", name: "", arguments: "" };
      this.#calls.push(call);
    }
    call.id ||= id;
    call.name ||= text(name);
    call.arguments += jsonText(piece);
    if (fragment.extra_content) call.native = { extra_content: fragment.extra_content };
  }

  #readThinking(delta: JsonObject): void {
    // Some servers fill both with the same text.
    const field = ["reasoning_content", "reasoning"].find((name) => text(delta[name]));
    if (field) {
      this.#native[field] = text(this.#native[field]) + text(delta[field]);
      this.#think(text(delta[field]));
    }

    for (const detail of items(delta.reasoning_details)) {
      const last = this.#details.at(-1);
      if (!last || last.type !== detail.type || last.index !== detail.index || detail.data) {
        this.#details.push(detail);
        continue;
      }
      for (const [key, value] of Object.entries(detail)) {
        const isPiece = key === "text" || key === "summary";
        last[key] = isPiece ? text(last[key]) + text(value) : value || last[key];
      }
    }
  }

  #think(piece: string): void {
    this.#thinking += piece;
    if (piece) this.#onDelta({ type: "thinking_delta", text: piece });
  }
}

/** Whether there are calls is decided by the calls: servers say "stop" either way. */
function finishOf(reason: string): Turn["finish"] {
  if (reason.endsWith("length")) return "cut";
  return reason === "content_filter" ? "refused" : "complete";
}

/** An index may be missing or always 0, and an id empty or repeated. Only a difference tells. */
function isContinuedBy(call: Draft, index: unknown, id: string, name: string): boolean {
  if (index !== undefined && index !== call.index) return false;
  if (id && call.id && id !== call.id) return false;
  if (name && call.name && name !== call.name) return false;
  // With nothing else to go by, a name that comes after whole arguments begins another call.
  return !(index === undefined && !id && name && call.arguments.trimEnd().endsWith("}"));
}
