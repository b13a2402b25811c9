/**
 * One conversation, as an application drives it. Each method records a fact and then lets the
 * pipeline or the loop act on the state. So no method cares whether that state was built a moment
 * ago or read from last week's journal.
 */

import { until } from "../kernel/clock.ts";
import {
  type Explanation,
  MODE_NAMES,
  type Mode,
  type Proposer,
  type Question,
  type RunResult,
} from "../kernel/record/events.ts";
import { mediaProblem } from "../kernel/media.ts";
import { argumentText } from "../kernel/record/messages.ts";
import { type Proposal, propose } from "../kernel/call/report.ts";
import type { SessionRecord } from "../kernel/record/record.ts";
import type { State } from "../kernel/record/state.ts";
import { Activity } from "./activity.ts";
import { type Loop, runLoop, startRun } from "../kernel/loop/loop.ts";
import type { Model } from "../kernel/loop/model.ts";
import {
  type ActionOptions,
  type ApproveOptions,
  type CallOptions,
  type Method,
  type RunOptions,
  unknownOptions,
} from "./options.ts";
import { recover } from "./recovery.ts";
import { type CallResult, type Decided, noCall, resultOf, stored, withValue } from "./results.ts";
import { type Ending, interruption } from "../kernel/loop/stops.ts";
import { Traffic } from "./own-ids.ts";
import { proposeUndo } from "../governance/undo/index.ts";
import { carryOut, isOutdated, type Judge, makeWayForPrompt, type Ruling } from "./waiting.ts";

/** What the sessions of a harness share. */
export interface Engine extends Omit<Loop, "model" | "govern">, Judge {
  model(): Model | undefined;
  /** Whether a question is put to a person at once, from inside the pipeline. */
  readonly asksAtOnce: boolean;
  readonly deadlineMs?: number;
  modeOf(session: SessionRecord): Mode;
  explain(call: Proposal): Promise<Explanation>;
  compact(session: SessionRecord, signal?: AbortSignal): Promise<boolean>;
}

export interface Lifetime {
  /** Resolves when the journal has been read. */
  readonly ready: Promise<void>;
  readonly parent?: Session;
  release(): Promise<void>;
}

export class Session {
  readonly name: string;
  /** Resolves when the journal has been read. Every method that returns a promise waits for it. */
  readonly ready: Promise<void>;
  readonly #record: SessionRecord;
  readonly #engine: Engine;
  readonly #release: () => Promise<void>;
  readonly #activity: Activity;
  readonly #traffic: Traffic;
  readonly #root: Session;
  #closing: Promise<void> | undefined;

  constructor(record: SessionRecord, engine: Engine, { ready, parent, release }: Lifetime) {
    this.name = record.name;
    this.ready = ready;
    this.#record = record;
    this.#engine = engine;
    this.#release = release;
    this.#root = parent ? parent.#root : this;
    this.#traffic = new Traffic(
      record,
      engine.govern,
      engine.asksAtOnce,
      parent ? parent.#traffic : undefined,
    );
    const recovery = (signal?: AbortSignal): Promise<void> =>
      ready.then(() => recover(record, this.#traffic.govern, signal));
    this.#activity = new Activity(
      this.name,
      record.clock,
      recovery,
      parent ? parent.#activity : undefined,
    );
  }

  /** For Bridle's own adapters. The class is exported only as a type, so programs cannot reach this. */
  static recordOf(session: Session): SessionRecord {
    return session.#record;
  }

  /** For those adapters too: whether a question waits, and is not asked or refused at once. */
  static letsCallsWait(session: Session): boolean {
    return !session.#engine.asksAtOnce && !session.#record.unattended;
  }

  get usage(): Readonly<State["usage"]> {
    return { ...this.#record.state.usage };
  }

  /** Whether a run is under way, waiting, or was cut off by a crash. */
  get unfinished(): boolean {
    return this.#record.state.run !== undefined;
  }

  /**
   * The mode in force. One that is set here is stored. When the session is next opened, the stricter
   * of that and the settings' mode holds.
   */
  get mode(): Mode {
    return this.#engine.modeOf(this.#record);
  }

  set mode(mode: Mode) {
    if (!MODE_NAMES.includes(mode)) throw new Error(`The modes are: ${MODE_NAMES.join(", ")}.`);
    if (this.#root !== this) throw new Error("A sub-agent has its parent's mode. Set it there.");
    this.#record.chosenMode = mode;
    // After a close, the journal may have another writer.
    if (!this.#closing) this.ready.then(() => this.#record.storeMode()).catch(() => {});
  }

  /** Makes one call, outside the model's conversation. `input` is an object, or JSON text. */
  call(name: string, input?: unknown, options: CallOptions = {}): Promise<CallResult> {
    const { by = "user", id } = options;
    const text = argumentText(input);
    const act = this.#action("call", options, (signal) => {
      const session = this.#record;
      if (id === undefined) return this.#call({ ...propose(session, name, text, by), signal });
      return this.#call({ id, name, arguments: text, by, session, signal, ownId: true });
    });
    return this.#activity.alongside(options.signal, notBegun, act);
  }

  /** Gives the model a prompt. */
  run(prompt: string, options: RunOptions = {}): Promise<RunResult> {
    const { attachment, keepWaiting } = options;
    const media = options.media?.map(({ mimeType, data }) => ({ mimeType, data }));
    return this.#run("run", options, async (loop, signal) => {
      const problem = media?.map(mediaProblem).find(Boolean);
      if (problem) return cannotRun(`A picture cannot be sent: ${problem}.`);
      if (prompt.trim() === "") return cannotRun("The prompt is empty.");
      for (const open of this.#traffic.waiting()) makeWayForPrompt(this.#record, open, keepWaiting);
      return startRun(this.#record, loop, { prompt, attachment, media }, signal);
    });
  }

  /** Carries on a run that a crash cut off. */
  resume(options: ActionOptions = {}): Promise<RunResult> {
    return this.#run("resume", options, (loop, signal) => runLoop(this.#record, loop, signal));
  }

  /** The calls that wait for a decision, the oldest first. */
  pending(): Question[] {
    if (!this.#record.root.isLoaded) {
      const text = "pending() was called before the journal was read. Await session.ready first.";
      this.#record.emit({ type: "notice", text });
    }
    return this.#traffic.waiting().map(({ question }) => structuredClone(question as Question));
  }

  /** The call is judged again, so a rule that was added meanwhile still holds. */
  approve(callId: string, options: ApproveOptions = {}): Promise<Decided> {
    const { by, input, keepWaiting } = options;
    const changed = input === undefined ? undefined : argumentText(input);
    return this.#decide("approve", options, callId, { approved: true, by, changed, keepWaiting });
  }

  reject(
    callId: string,
    options: ActionOptions & { by?: string; reason?: string } = {},
  ): Promise<Decided> {
    const { by, reason } = options;
    return this.#decide("reject", options, callId, { approved: false, by, reason });
  }

  /** Takes back the latest change that is left. With `skip`, passes over it instead. */
  undo(options: ActionOptions & { skip?: boolean } = {}): Promise<CallResult> {
    const act = this.#action("undo", options, (signal) => {
      const call = proposeUndo(this.#record, options.skip);
      if (typeof call === "string") return stored(this.#record, noCall(call), signal);
      return this.#call({ ...call, signal });
    });
    return this.#activity.queued(options.signal, notBegun, act);
  }

  /** Says what would happen to a call, by default a model's, and why. Runs nothing. */
  async explain(name: string, input?: unknown, by: Proposer = "model"): Promise<Explanation> {
    await this.ready;
    const session = this.#record;
    const call: Proposal = { id: "-", name, arguments: argumentText(input), by, session };
    const explanation = await this.#engine.explain(call);
    session.emit({ type: "explained", ...explanation });
    return explanation;
  }

  /** Shortens the history now. Returns whether there was anything to shorten. */
  compact(options: ActionOptions = {}): Promise<boolean> {
    const act = this.#action("compact", options, async (signal) => {
      const changed = await this.#engine.compact(this.#record, signal);
      await stored(this.#record, {}, signal);
      return changed;
    });
    return this.#activity.queued(options.signal, () => false, act);
  }

  /** Resolves the calls that a crash interrupted. Every action does this first, once. */
  recover(): Promise<void> {
    return this.#activity.alongside(
      undefined,
      () => {},
      async () => {},
    );
  }

  /** Waits for what is under way, then releases the journal. Rejects if events are not stored. */
  close(): Promise<void> {
    this.#closing ??= this.#activity.close().then(this.#release);
    return this.#closing;
  }

  async #call(call: Proposal): Promise<CallResult> {
    // A sub-agent may repeat an id that a crash left open, and only the root's recovery ends that.
    if (this.#root !== this && this.#record.root.leftOpen.some(({ id }) => id === call.id)) {
      await until(call.signal, this.#root.recover());
    }
    const outcome = await (call.ownId
      ? this.#traffic.governOnce(call)
      : this.#traffic.govern(call));
    const result = await stored(this.#record, resultOf(call.id, outcome), call.signal);
    return withValue(result, outcome, call.ownId);
  }

  #run(
    method: Method,
    options: ActionOptions,
    work: (loop: Loop, signal?: AbortSignal) => Promise<RunResult>,
  ): Promise<RunResult> {
    const act = this.#action(method, options, async (signal) => {
      const loop = this.#loop();
      if (!loop) return cannotRun("No model is set.");
      return stored(this.#record, await work(loop, signal), signal);
    });
    const stopped = (by?: AbortSignal): RunResult => ({
      text: "",
      ...(interruption(by) as Ending),
    });
    return this.#activity.queued(options.signal, stopped, act, this.#engine.deadlineMs);
  }

  #decide(
    method: Method,
    options: ActionOptions,
    callId: string,
    ruling: Ruling,
  ): Promise<Decided> {
    const record = this.#record;
    // This decision may queue behind another, after which the call can have a new question.
    const questionNow = (): Question | undefined => record.state.open.get(callId)?.question;
    const shown = this.ready.then(questionNow, questionNow);
    const act = this.#action(method, options, async (outer): Promise<Decided> => {
      const open = await this.#traffic.toDecide(callId, outer);
      if (!open) return noCall(`No call with the id "${callId}" is waiting.`, callId);
      if (isOutdated(ruling, await shown, open)) {
        return noCall(`The call "${callId}" now waits with another input. Look again.`, callId);
      }
      const loop = open.by === "model" && !open.isSetAside ? this.#loop() : undefined;
      return this.#activity.withDeadline(loop && this.#engine.deadlineMs, outer, async (signal) => {
        const { govern } = this.#traffic;
        const outcome = await carryOut(ruling, record, open, { ...this.#engine, govern }, signal);
        const run = loop && (await runLoop(record, loop, signal));
        const result = await stored(record, { ...resultOf(callId, outcome), ...run }, signal);
        return withValue(result, outcome);
      });
    });
    return this.#activity.queued(options.signal, () => ({ ...notBegun(), callId }), act);
  }

  #loop(): Loop | undefined {
    const model = this.#engine.model();
    return model && { ...this.#engine, model, govern: this.#traffic.govern };
  }

  /** Wraps a method's work with what the options of every method ask for. */
  #action<T>(
    method: Method,
    options: ActionOptions,
    work: (signal?: AbortSignal) => Promise<T>,
  ): (signal?: AbortSignal) => Promise<T> {
    return (signal) => {
      const stop = options.onEvent && this.#record.root.watchers.on("*", options.onEvent);
      for (const text of unknownOptions(method, options))
        this.#record.emit({ type: "notice", text });
      return work(signal).finally(stop);
    };
  }
}

function notBegun(): CallResult {
  return noCall("Nothing was done: the session was still busy when the wait was stopped.");
}

function cannotRun(detail: string): RunResult {
  return { reason: "model_error", text: "", detail };
}
