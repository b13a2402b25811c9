/**
 * A tool is a plain object: what a model needs to call it, what the harness needs to govern it,
 * and `run`. It declares facts about itself and enforces nothing. A part adds its own fields.
 * Lesson 1.
 */
import type { Schema } from "../schema/check.ts";
import type { JsonObject } from "../schema/values.ts";
import type { Answer, Media } from "./outcome.ts";

/** L1 reads, L2 writes within scope, L3 is anything riskier. They compare as strings do. */
export type Risk = "L1" | "L2" | "L3";

/** Who is asking. The application sets it; a model never can. */
export type Principal = Readonly<JsonObject>;

export type Eventually<T> = T | Promise<T>;

export interface Tool<Input = JsonObject> {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: Schema;
  /** Returns a string or any JSON value. */
  run(input: Input, context: ToolContext): unknown;
  /** A tool that does not say is L3. */
  readonly risk?: Risk;
  /** The tool's own rule. It may be asked more than once, so it must change nothing. */
  policy?(input: Input, context: Asker): Eventually<Answer | undefined>;
  /** What the person who approves should see, when the arguments alone would not do. */
  preview?(input: Input): Eventually<string>;
  /** Whether running a call twice does no more than running it once. */
  readonly idempotent?: boolean;
  readonly timeoutMs?: number;
  /** For a tool whose caller may choose the timeout. */
  timeoutFor?(input: Input): number | undefined;
}

/** Which call a tool is asked about, and for whom. */
export interface Asker {
  readonly principal: Principal | undefined;
  /** The same across retries and restarts, so it serves as an idempotency key. */
  readonly callId: string;
}

export interface ToolContext extends Asker {
  /** Fires on a timeout or an interruption. */
  readonly signal: AbortSignal;
  readonly session: string;
  /** The sub-agent that made the call, if it was not the session itself. */
  readonly agent: string | undefined;
  /** Return or throw this for an expected problem, such as "no such order". It is not retried. */
  fail(code: string, message: string): Error;
  /** Registers a function that returns the output so far. It is shown if the call is cut short. */
  soFar(output: () => string): void;
  /** Adds a picture to the result. */
  attach(media: Media): void;
}

export function riskOf(tool: Tool): Risk {
  return tool.risk ?? "L3";
}
