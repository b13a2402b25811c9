/** What a wire format has to do: write a request, and read a stream into a turn. */

import { ModelError, type ModelInput, type Turn } from "../../kernel/loop/model.ts";
import type { Media } from "../../kernel/outcome.ts";
import type { Delta } from "../../kernel/record/events.ts";
import type { Finish, Usage } from "../../kernel/record/messages.ts";
import type { JsonObject } from "../../schema/values.ts";
import type { Endpoint } from "./endpoint.ts";

export interface Wire {
  readonly path: string;
  headers(endpoint: Endpoint): Record<string, string>;
  /** The input has been through `portable`, so its names, ids and arguments are legal. */
  body(input: ModelInput, endpoint: Endpoint): JsonObject;
  /** Returns `undefined` if the stream stopped before the turn was whole. */
  read(stream: Stream, input: ModelInput): Promise<Turn | undefined>;
}

export interface Stream {
  /** An answer that was not streamed is one event. */
  readonly events: AsyncIterable<JsonObject>;
  onDelta(delta: Delta): void;
}

/** The last event of a stream that the server finished. A stream that was cut off lacks it. */
export const DONE: JsonObject = {};

export function bearer({ key }: Endpoint): Record<string, string> {
  return key ? { authorization: `Bearer ${key}` } : {};
}

/** Arguments are meant to be text, and some servers send the object. */
export function jsonText(value: unknown): string {
  if (value === undefined || value === null) return "";
  return typeof value === "string" ? value : JSON.stringify(value);
}

export function dataUrl({ mimeType, data }: Media): string {
  return `data:${mimeType};base64,${data}`;
}

export function usageOf(inputs: readonly unknown[], output: unknown): Usage | undefined {
  const count = (value: unknown): number => (typeof value === "number" && value > 0 ? value : 0);
  const input = inputs.map(count).reduce((a, b) => a + b, 0);
  return input > 0 ? { input, output: count(output) } : undefined;
}

/** The reasons for the end of a turn, in every format. One that is not here is never a success. */
const FINISHES: readonly [RegExp, Finish | "broken"][] = [
  [
    /^(|stop(_sequence)?|end(_turn)?|eos(_token)?|completed?|tool_(calls?|use)|function_call)$/i,
    "complete",
  ],
  [/length$|^max_(output_)?tokens$|^incomplete$/i, "cut"],
  [/^pause_turn$/i, "paused"],
  [/error$|failed$|timeout$|^abort|malformed|^insufficient_system_resource$/i, "broken"],
];

/** Returns `undefined` if the turn broke off. Throws if the reason reports an overflow. */
export function finishOf(reason: string, onDelta: Stream["onDelta"], why = ""): Finish | undefined {
  if (reason === "model_context_window_exceeded") {
    throw new ModelError("overflow", "The context window filled up.");
  }
  const finish = FINISHES.find(([pattern]) => pattern.test(reason))?.[1];
  if (finish) return finish === "broken" ? undefined : finish;
  onDelta({ type: "notice", text: `The provider ended the turn as "${reason}". ${why}`.trim() });
  return "refused";
}
