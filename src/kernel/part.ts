/**
 * What a part is. The kernel fixes the stages of a call and of a turn, and a part puts its hooks
 * into them. Within a stage, the order of the list of parts decides. A part declares each word that
 * it brings, so that a guard which no installed part enforces is refused and not ignored. Lesson 5.
 */
import type { Bounded } from "../schema/bounded.ts";
import type { Schema } from "../schema/check.ts";
import type { JsonObject } from "../schema/values.ts";
import type { BreakerOptions } from "./breaker.ts";
import type { Call, Proposal } from "./call/call.ts";
import type { Compiled, Gate, Reader } from "./call/gate.ts";
import type { Check, Handler, LateStep, Step } from "./call/step.ts";
import type { Link } from "./chain.ts";
import type { Clock } from "./clock.ts";
import type { Model, ModelInput } from "./loop/model.ts";
import type { Ending, Later, Review, Stop } from "./loop/stops.ts";
import type { ApprovalAnswered, Events, Proposer, Question } from "./record/events.ts";
import type { SessionRecord } from "./record/record.ts";
import type { Fold } from "./record/state.ts";
import type { Registry } from "./registry.ts";
import type { Risk, Tool, ToolContext } from "./tool.ts";

export interface Part {
  readonly name: string;
  readonly declares?: Declarations;
  /** Runs once for each harness, before it has any tool. Throws for a programmer's mistake. */
  start(kernel: Kernel): Hooks;
}

export interface Declarations {
  /** A JSON Schema for each field of a tool. `"function"` stands for a method. */
  readonly tool?: JsonObject;
  /** A JSON Schema for each setting. */
  readonly settings?: JsonObject;
  /** The options of a harness. */
  readonly options?: readonly string[];
  /** The types of stored events, and `session_started.FIELD` for a field of that one. */
  readonly events?: readonly string[];
}

export interface Hooks {
  /** The stages, in the order in which a call meets them. `call/pipeline.ts` has the whole list. */
  readonly proposal?: Step<Proposal>;
  readonly input?: Some<Step<Call>>;
  readonly attempt?: Some<Step<Call>>;
  readonly limit?: Some<Check<Call>>;
  readonly result?: LateStep<Call>;

  /** Replaces the gate's strict way to read arguments. */
  readonly reader?: Reader;
  /** Voices in the permission chain. */
  readonly link?: Some<Link<Hearing>>;
  /** Replaces the chain's last link, which asks about every L3 call. */
  readonly lastLink?: Link<Hearing>;
  /** Returns the risk of this one call, which may be lower than its tool's. */
  rate?(call: Hearing, risk: Risk): Risk;
  /** What a call is about, such as its command. A standing yes covers only that. */
  subject?(call: Call): string | undefined;
  /** Changes what a question shows, for a tool that has no `preview` of its own. */
  preview?(call: Call, text: string): string;
  question?(call: Call, question: Question): Partial<Question>;
  lend?(call: Proposal): Partial<ToolContext>;
  /** How many characters of a call's output may be shown. */
  room?(call: Proposal): number;

  /** At registration: `adapt` may replace a tool, and then `admit` may throw to keep it out. */
  adapt?(tool: Tool): Tool;
  admit?(tool: Tool): void;
  /** The schema for the gate, if it is not the one that a model is shown. */
  checks?(tool: Tool): Schema | undefined;
  /** Names the one proposer that may call a tool, if there is only one. */
  reserves?(tool: Tool): Proposer | undefined;
  /** Whether a word that no installed part declares is known to guard nothing. */
  tolerates?(word: string): boolean;

  /** Its state, which `session.state.of(fold)` returns. */
  readonly fold?: Some<Fold>;
  /** The fields that it adds to the kernel's events. */
  readonly fields?: {
    [Type in keyof Events]?: (event: Events[Type], session: SessionRecord) => Partial<Events[Type]>;
  };
  /** Applied to each text that leaves a session. */
  mask?(text: string, session: SessionRecord): string;

  /** A piece of the system prompt. It is read once for each session. */
  prompt?(session: SessionRecord): string | undefined;
  /** Whether no call of this tool could be allowed. A model is not offered it. */
  hides?(tool: Tool, session: SessionRecord): boolean;
  /** Narrows the tools for one turn. It grants and forbids nothing. */
  readonly offer?: Some<(input: ModelInput) => readonly Tool[]>;
  /** A step around each request to the model. */
  turn?(run: Running, next: (run: Running) => Promise<Turned>): Promise<Turned>;
  readonly stop?: Some<Later<Stop>>;
  readonly review?: Some<Later<Review>>;
}

/** A call before the chain. A sub-agent's call has one hearing `under` each of its parents too. */
export interface Hearing extends Call {
  readonly kernel: Kernel;
  readonly under: SessionRecord;
}

/** A run that is under way. */
export interface Running {
  readonly kernel: Kernel;
  readonly session: SessionRecord;
  readonly model: Model;
  readonly signal?: AbortSignal;
  /** What to send for the next turn, if a `turn` step has already built it. */
  readonly input?: ModelInput;
}

/** A turn was recorded, or else the run was stopped first. */
export type Turned = "answered" | Ending;

export interface Settings {
  /** For one run. */
  readonly maxTurns?: number;
  readonly breaker?: BreakerOptions;
}

export interface Options {
  readonly tools?: readonly Tool[];
  readonly model?: Model;
  readonly settings?: Settings;
  /** Asks a person at once. Without it, a call that needs approval waits. */
  readonly ask?: Ask;
  readonly bounded?: Bounded;
  readonly clock?: Clock;
}

/** Returns `undefined` to leave the call waiting. `forSession` makes the yes a grant. */
export type Ask = (
  question: Question,
  context: { readonly session: string; readonly signal?: AbortSignal },
) => Promise<(Decision & { readonly forSession?: boolean }) | undefined>;

/** `by` is who decided, for the record. The model reads the `reason` of a rejection. */
export type Decision = Pick<ApprovalAnswered, "approved" | "reason"> & { readonly by?: string };

export interface Kernel {
  readonly options: Options;
  readonly settings: Settings;
  readonly parts: readonly Part[];
  readonly tools: Registry<Compiled>;
  /** Setting it takes effect at the next run. */
  model: Model | undefined;
  /** These are there once every part has started. */
  readonly gate: Gate;
  /** The only way to a tool. It never rejects. */
  readonly govern: Handler<Proposal>;
  /** The hooks of this kind that the parts have, in the order of the list. */
  all<Kind extends keyof Hooks>(kind: Kind): readonly Each<NonNullable<Hooks[Kind]>>[];
  open(name: string, parent?: SessionRecord): SessionRecord;
}

type Some<Hook> = Hook | readonly Hook[];
type Each<Hook> = Hook extends readonly (infer One)[] ? One : Hook;
