/**
 * What a program gives to `createHarness`, and what it gets back. MCP, hooks, skills, memory,
 * sub-agents and retrieval are each an `Extension`, so the core needs to know none of them.
 */

import type { Framer } from "../governance/context/prompt.ts";
import type { Bounded } from "../governance/gate/compile.ts";
import type { Places } from "../governance/paths/places.ts";
import type { Settings } from "../governance/settings.ts";
import type { AddedStep } from "../governance/extensions/added.ts";
import type { Ask } from "../kernel/call/approval.ts";
import type { Clock } from "../kernel/clock.ts";
import type { Emitter } from "../kernel/emitter.ts";
import type { Registry } from "../kernel/registry.ts";
import type { Allowance, Tool } from "../kernel/tool.ts";
import type { Model } from "../kernel/loop/model.ts";
import type { Session } from "./session.ts";
import type { SessionOptions } from "./sessions.ts";
import type { Later, Review, Stop } from "../kernel/loop/stops.ts";
import type { Schema } from "../schema/check.ts";
import type { StandardSchema } from "../schema/standard.ts";
import type { Event, Question } from "../kernel/record/events.ts";
import type { Journal } from "./journal.ts";
import type { SessionView } from "../kernel/record/record.ts";

export interface HarnessOptions extends Pick<Extension, "tools" | "steps" | "prompt"> {
  readonly model?: Model;
  readonly settings?: Settings;
  readonly extensions?: readonly Extension[];
  readonly journal?: Journal;
  /** Asks a person at once. Without it, a call that needs approval waits. */
  readonly ask?: Ask;
  /** What a final answer must fit. */
  readonly outputSchema?: Schema | StandardSchema;
  /** Values to mask in results and events. */
  readonly secrets?: readonly string[];
  readonly places?: Places;
  readonly bounded?: Bounded;
  readonly clock?: Clock;
  /** Set it if rules may name tools that are not there. Otherwise each such rule gets a notice. */
  readonly allowIdleRules?: boolean;
}

export interface Harness extends Pick<Session, "call" | "run">, Pick<Emitter<Event>, "on"> {
  readonly tools: Pick<Registry, "register" | "remove" | "get" | "list" | "enable" | "disable">;
  /** Setting it takes effect at the next run. */
  model: Model | undefined;
  /** Opens a session, or gives the one of that name that is open. */
  session(name?: string, options?: SessionOptions): Session;
  /** Every call that waits, in any session. With a journal, that includes other processes'. */
  pending(): Promise<(Question & { readonly session: string })[]>;
  /** The sessions that a crash left in the middle of a call or a run. `resume` carries one on. */
  unfinished(): Promise<string[]>;
  /** The tools that a role may call. The default is the role in the settings. */
  offered(role?: string): readonly Tool[];
  close(): Promise<void>;
}

export interface Extension extends Framer {
  readonly tools?: readonly Tool[];
  /** They run after the gate and before the permission chain. A changed input is checked again. */
  readonly steps?: readonly AddedStep[];
  /** Asked before each request to the model, and may end the run. */
  readonly stop?: Later<Stop<SessionView>>;
  /** Checks a final answer. */
  readonly review?: Later<Review>;
  /** A text to put before the model along with a prompt. */
  brief?(prompt: string, allowance: Allowance): Promise<string | undefined>;
  start?(harness: Harness): void;
  close?(): void | Promise<void>;
}
