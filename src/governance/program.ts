/**
 * Where the parts meet the program that embeds the harness. The kernel has no need of these hooks:
 * `session/` calls them. They are declared here so that neither side has to import the other.
 */
import type { Proposal } from "../kernel/call/call.ts";
import type { Emitter } from "../kernel/emitter.ts";
import type { Model } from "../kernel/loop/model.ts";
import type { Media, Outcome } from "../kernel/outcome.ts";
import type { Event } from "../kernel/record/events.ts";
import type { Opener, SessionRecord } from "../kernel/record/record.ts";
import type { Registry } from "../kernel/registry.ts";

declare module "../kernel/part.ts" {
  interface Declarations {
    /** The options of `harness.session`. */
    readonly opener?: readonly string[];
  }
  interface Hooks {
    /** Once the harness exists, `join` may add tools to it. Then `ready` may throw to refuse it. */
    join?(harness: Harness): void;
    ready?(): void;
    /** Asked when the first session opens. By then there are listeners, and tools that came late. */
    notices?(): string[];
    close?(): Promise<void>;

    /** Throws if this session may not be opened with these options. */
    opens?(session: SessionRecord, opener: Opener): void;
    /** What it adds to each `Session`. Getters and setters are kept. */
    members?(driver: Driver): Partial<Members>;
    /** Texts to put before the model along with a prompt. */
    brief?(session: SessionRecord, prompt: string): Promise<string[]>;
    /** Whether it has steps that `explain` cannot try. */
    readonly skipsTrials?: boolean;
    /** Whether a text is just the final answer that the program has asked for. */
    isWanted?(text: string): boolean;
  }
}

/** `session/assemble.ts` adds the members that concern sessions. */
export interface Harness extends Pick<Emitter<Event>, "on"> {
  readonly tools: Pick<Registry, "register" | "remove" | "get" | "list" | "enable" | "disable">;
  /** Setting it takes effect at the next run. */
  model: Model | undefined;
}

/** The members of a `Session` that come from parts. */
// biome-ignore lint/suspicious/noEmptyInterface: the parts merge their members into it
export interface Members {}

/** What a part needs to give a session a method. Both ways to act wait for their turn. */
export interface Driver {
  readonly record: SessionRecord;
  /** Governs the call that `propose` returns. If it returns a text, that says why there is none. */
  call(action: Action, propose: () => Proposal | string): Promise<CallResult>;
  /** Returns what `work` does, which is whether it changed anything. */
  change(action: Action, work: (signal?: AbortSignal) => Promise<boolean>): Promise<boolean>;
  /** Runs `work` once the journal has been read. Does nothing if the session is closing. */
  soon(work: () => void): void;
}

/** One use of a session's method. `takes` names its own options. */
export interface Action {
  readonly method: string;
  readonly options: ActionOptions;
  readonly takes?: readonly string[];
}

export interface ActionOptions {
  readonly signal?: AbortSignal | undefined;
  /** Gets this session's events for as long as the action lasts. */
  readonly onEvent?: (event: Event) => unknown;
}

export interface CallResult extends Pick<Outcome, "status" | "code" | "output"> {
  readonly callId: string;
  /** What the tool returned, unmasked and uncut. Without an own `id`, JSON and logs leave it out. */
  readonly value?: unknown;
  readonly media?: readonly Media[];
  /** Set, with the cause, if this result is not in the journal. */
  readonly unstored?: string;
}
