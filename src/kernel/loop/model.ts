/** All that the loop asks of a model: given messages and tools, stream one turn. Lesson 11. */

import type { Delta } from "../record/events.ts";
import type { Block, Finish, Message, Usage } from "../record/messages.ts";
import type { Tool } from "../tool.ts";

export interface Model {
  readonly name: string;
  /** In tokens. The setting of the same name outranks it. */
  readonly contextWindow?: number;
  /** Resolves with the whole turn. What `onDelta` hears on the way is for display only. */
  stream(request: ModelRequest, onDelta: (delta: Delta) => void): Promise<Turn>;
}

export interface ModelInput {
  readonly system: string;
  /** The session's own list, not a copy: read it during the request, and do not keep it. */
  readonly messages: readonly Message[];
  readonly tools: readonly Pick<Tool, "name" | "description" | "inputSchema">[];
}

export interface ModelRequest extends ModelInput {
  readonly signal?: AbortSignal;
  /** How many turns the session has had. A side question, such as a summary, has no number. */
  readonly turn?: number;
}

export interface Turn {
  readonly blocks: readonly Block[];
  /** The default is "complete". Only a complete turn's calls run. */
  readonly finish?: Finish;
  readonly usage?: Usage;
  /** Which model answered, if not the one that was asked. */
  readonly model?: string;
}

/** The class of an error decides what happens next: wait, make room, or give up. */
export type ErrorClass =
  "authentication" | "quota" | "rate_limit" | "overflow" | "transient" | "bad_request";

export class ModelError extends Error {
  readonly kind: ErrorClass;
  readonly retryAfterMs: number | undefined;

  constructor(kind: ErrorClass, message: string, retryAfterMs?: number) {
    super(message);
    this.kind = kind;
    this.retryAfterMs = retryAfterMs;
  }
}
