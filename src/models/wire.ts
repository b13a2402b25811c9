/** What a wire format has to do: write a request, and read a stream into a turn. */

import type { ModelInput, Turn } from "../loop/model.ts";
import { ModelError } from "../loop/model.ts";
import { text } from "../schema/loose.ts";
import type { JsonObject } from "../schema/values.ts";
import type { Delta } from "../session/events.ts";
import type { Usage } from "../session/messages.ts";
import type { Endpoint } from "./endpoint.ts";

export interface Wire {
  readonly path: string;
  headers(endpoint: Endpoint): Record<string, string>;
  /** The input has been through `portable`, so its names, ids and arguments are legal. */
  body(input: ModelInput, endpoint: Endpoint): JsonObject;
  reader(onDelta: (delta: Delta) => void, input: ModelInput): TurnReader;
}

export interface TurnReader {
  /** Takes one event, or an answer that was not streamed. Says whether that was the last. */
  read(event: JsonObject): boolean;
  /** Gives nothing if the stream stopped short. `closed` is whether it said that it was over. */
  turn(closed: boolean): Turn | undefined;
}

/** Arguments are meant to be text, and some servers send the object. */
export function jsonText(value: unknown): string {
  return typeof value === "string" || value === undefined || value === null
    ? text(value)
    : JSON.stringify(value);
}

export function usageOf(inputs: readonly unknown[], output: unknown): Usage | undefined {
  const count = (value: unknown): number => (typeof value === "number" && value > 0 ? value : 0);
  const input = inputs.map(count).reduce((a, b) => a + b, 0);
  return input > 0 ? { input, output: count(output) } : undefined;
}

/** Some servers report an overflow as the reason why a turn ended. */
export function throwIfOverflowed(reason: string): void {
  if (reason !== "model_context_window_exceeded") return;
  throw new ModelError("overflow", "The context window filled up.");
}
