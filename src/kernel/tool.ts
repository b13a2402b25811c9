/**
 * A tool is a plain object: what a model needs to call it, what the harness needs to govern it,
 * and `run`. It declares facts about itself and enforces nothing; the pipeline does that.
 */

import type { Schema } from "../schema/check.ts";
import type { FromSchema } from "../schema/infer.ts";
import type { StandardSchema } from "../schema/standard.ts";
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
  /** What a call would touch, for the path and command rules to judge. */
  access?(input: Input): Access;
  /** Its output can hold a third party's words: a page, a mail, a ticket. */
  readonly untrusted?: boolean;
  /** Its output is stored fact about destinations, never built from its input: an address book. */
  readonly vouches?: boolean;
  /** Whether a call returns instructions, which outlast a compaction. `input` is not yet checked. */
  instructs?(input: JsonObject): boolean;
  /** The tool's own rule. It may be asked more than once, so it must change nothing. */
  policy?(input: Input, context: Partial<Asker>): Eventually<Answer | undefined>;
  /** What the person who approves should see, when the arguments alone would not do. */
  preview?(input: Input): Eventually<string>;

  /** Whether running a call twice does no more than running it once. */
  readonly idempotent?: boolean;
  readonly retries?: number;
  readonly timeoutMs?: number;
  /** For a tool whose caller may choose the timeout. */
  timeoutFor?(input: Input): number | undefined;
  readonly maxConcurrent?: number;
  readonly rateLimit?: {
    readonly calls: number;
    readonly perMs: number;
    /** Gives each key, such as a customer, a limit of its own. */
    key?(input: Input, context: Asker): string;
  };
  /** The name of a tool that takes the same input and may run if this one is down. */
  readonly fallback?: string;

  readonly outputSchema?: Schema;
  /** Checks the effect after a run. Returns what is wrong, or `undefined`. */
  verify?(input: Input, result: unknown): Eventually<string | undefined>;
  /** Makes this a tool that only `undo` can call, under the rules of the tool that it names. */
  readonly undoFor?: string;
}

export interface Access {
  readonly reads?: readonly string[];
  readonly writes?: readonly string[];
  readonly command?: string;
  /** Texts that may or may not be paths. A rule that forbids one still denies the call. */
  readonly mentions?: readonly string[];
  /** Where the call sends data or money: addresses, accounts, URLs. */
  readonly sends?: readonly string[];
  /** Set by a tool that has a sandbox for its command. */
  readonly sandbox?: {
    /** False if this call asks to leave the sandbox. */
    readonly confined: boolean;
    readonly network?: boolean;
    /** Patterns of the commands that may leave it without a question. */
    readonly unconfined?: readonly string[];
  };
}

/** Which call a policy is asked about, and for whom. */
export interface Asker {
  readonly principal: Principal | undefined;
  readonly callId: string;
}

/** The members of `Extras` are always there. They are optional so that a test's stub can lack them. */
export interface ToolContext extends Partial<Extras> {
  /** Fires on a timeout or an interruption. */
  readonly signal: AbortSignal;
  /** The same across retries and restarts, so it serves as an idempotency key. */
  readonly callId: string;
  readonly session: string;
  /** The sub-agent that made the call, if it was not the session itself. */
  readonly agent: string | undefined;
  readonly principal: Principal | undefined;
  /** Output longer than this many characters will be cut. */
  readonly maxOutput: number;
  /** Return or throw this for an expected problem, such as "no such order". It is not retried. */
  fail(code: string, message: string): Error;
  /**
   * For a tool that finds files as it goes: would a read of this one be allowed?
   * `root` is a folder that the user gave the tool, to count as one of `paths.roots`.
   */
  mayRead(path: string, root?: string): boolean;
  /** Registers a function that returns the output so far. It is shown if the call is cut short. */
  soFar(output: () => string): void;
  /**
   * Declares the call that takes this one back. It is kept even if this call then breaks or the
   * process dies. Await it to know that it is stored.
   */
  undoWith(name: string, input: JsonObject): Eventually<void>;
}

interface Extras {
  /** Adds a picture to the result. */
  attach(media: Media): void;
  /** Would a write of this path be allowed? Never, if the mode or the role allows only reads. */
  mayWrite(path: string): boolean;
  /** Where the session has read untrusted text, if it has. A tool that stores text should keep this. */
  readonly untrustedSource: string | undefined;
  /** Declares that this output holds untrusted text, such as text that was stored with a source. */
  markUntrusted(source: string): void;
}

export type FullContext = ToolContext & Extras;

/** What a session may read, and how much of it a model may be shown. */
export type Allowance = Pick<ToolContext, "mayRead" | "maxOutput">;

/** A tool as `defineTool` takes it. Either schema may be a Standard Schema. */
type Definition<Input, S> = Omit<Tool<Input>, "inputSchema" | "outputSchema" | "run" | "policy"> & {
  readonly inputSchema: S;
  readonly outputSchema?: Schema | StandardSchema;
  run(input: Input, context: FullContext): unknown;
  policy?(input: Input, context: Asker): Eventually<Answer | undefined>;
};

type InputOf<S> = S extends StandardSchema
  ? NonNullable<S["~standard"]["types"]>["output"]
  : FromSchema<S>;

/** Adds only types: `input` is inferred from the schema. */
export function defineTool<const S extends Schema | StandardSchema>(
  tool: Definition<InputOf<S>, S>,
): Tool {
  return tool as Tool;
}

export function riskOf(tool: Tool): Risk {
  return tool.risk ?? "L3";
}
