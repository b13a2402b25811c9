/**
 * A conversation, in a shape that belongs to no provider. Wire formats translate to and from it.
 * Lesson 10.
 */
import { type Media, messageOf } from "../outcome.ts";

export type Message =
  /** A `note` is from the harness: feedback, a summary, retrieved passages. */
  | { readonly role: "user" | "note"; readonly text: string; readonly media?: readonly Media[] }
  | AssistantMessage
  /** Follows each assistant message that has calls, with one result for each, in their order. */
  | { readonly role: "results"; readonly results: readonly Result[] };

export interface AssistantMessage {
  readonly role: "assistant";
  readonly blocks: readonly Block[];
  /** Which model wrote it. Its thinking and its call ids mean nothing to any other. */
  readonly model: string;
}

/** `native` is what a provider wants handed back untouched, such as a signature. */
export type Block =
  | { readonly type: "text"; readonly text: string; readonly native?: unknown }
  | { readonly type: "thinking"; readonly text: string; readonly native?: unknown }
  | CallBlock;

export interface CallBlock {
  readonly type: "call";
  /** The harness's own unique id. A `Model` returns the provider's id here, which may repeat. */
  readonly id: string;
  /** The id that the model gave. */
  readonly wireId?: string;
  readonly name: string;
  /** Exactly as proposed, which need not be JSON. */
  readonly arguments: string;
  readonly native?: unknown;
}

export interface Result {
  readonly callId: string;
  readonly output: string;
  readonly isError: boolean;
  readonly media?: readonly Media[];
}

/** A turn may be `cut` by a token limit, `refused`, or `paused` to be asked again. */
export type Finish = "complete" | "cut" | "refused" | "paused";

export interface Usage {
  /** The whole prompt, cached tokens included. */
  readonly input: number;
  readonly output: number;
  readonly estimated?: boolean;
}

export function textOf(blocks: readonly Block[]): string {
  return blocks.map((block) => (block.type === "text" ? block.text : "")).join("");
}

export function callsOf(blocks: readonly Block[]): CallBlock[] {
  return blocks.filter((block) => block.type === "call");
}

/** How the text begins for arguments that cannot be written as JSON. The cause follows. */
export const NOT_JSON = "(not JSON: ";

/**
 * Arguments travel as text, whoever proposed them, so that nobody can change them after the check.
 * For a value that cannot be written as JSON, this returns a text that the gate will refuse.
 */
export function argumentText(value: unknown): string {
  if (typeof value === "string") return value;
  try {
    const text = JSON.stringify(value === undefined ? {} : value);
    if (text === undefined) throw new Error(`they are a ${typeof value}`);
    // JSON.stringify writes NaN as null, which would pass for "not given".
    return text.includes("null") ? JSON.stringify(value, finiteOnly) : text;
  } catch (error) {
    return `${NOT_JSON}${messageOf(error)})`;
  }
}

function finiteOnly(key: string, value: unknown): unknown {
  if (typeof value === "number" && !Number.isFinite(value)) throw new Error(`${key} is ${value}`);
  return value;
}
