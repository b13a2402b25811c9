/**
 * One conversation, as an application drives it. Each method records a fact and then lets the
 * pipeline or the loop act on the state. So no method cares whether that state was built a moment
 * ago or read from last week's journal.
 */

import { deadline, until, untilSoonAfter } from "../kernel/clock.ts";
import { type Outcome, refused } from "../kernel/outcome.ts";
import { type Decision, decide } from "../session/decisions.ts";
import type { Explanation, Mode, Proposer, Question, RunResult } from "../session/events.ts";
import { MODE_NAMES } from "../session/events.ts";
import { argumentText } from "../session/messages.ts";
import { type Proposal, propose, reopen, withdraw } from "../session/proposal.ts";
import type { SessionRecord } from "../session/record.ts";
import type { OpenCall, State } from "../session/state.ts";
import { Activity } from "./activity.ts";
import { type Loop, runLoop, startRun } from "./loop.ts";
import type { Model } from "./model.ts";
import { recover } from "./recovery.ts";
import { type CallResult, type Decided, noCall, resultOf, stored } from "./results.ts";
import { type Ending, interruption } from "./stops.ts";
import { proposeUndo } from "./undo.ts";

/** What the sessions of a harness share. */
export interface Engine extends Omit<Loop, "model"> {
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

type Options<More = unknown> = Readonly<{ signal?: AbortSignal } & More>;

export class Session {
  readonly name: string;
  /** Resolves when the journal has been read. Every method that returns a promise waits for it. */
  readonly ready: Promise<void>;
  readonly #record: SessionRecord;
  readonly #engine: Engine;
  readonly #release: () => Promise<void>;
  readonly #activity: Activity;
  readonly #inPipeline = new Map<string, Promise<unknown>>();
  readonly #stopRecovery = new AbortController();
  #recovery: Promise<void> | undefined;
  #closing: Promise<void> | undefined;

  constructor(record: SessionRecord, engine: Engine, { ready, parent, release }: Lifetime) {
    this.name = record.name;
    this.ready = ready;
    this.#record = record;
    this.#engine = engine;
    this.#release = release;
    this.#activity = new Activity(record.name, parent ? parent.#activity : undefined);
  }

  /** For Bridle's own adapters. The class is exported only as a type, so programs cannot reach this. */
  static recordOf(session: Session): SessionRecord {
    return session.#record;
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
    this.#record.root.chosenMode = mode;
  }

  /** Makes one call, outside the model's conversation. `input` is an object, or JSON text. */
  call(
    name: string,
    input?: unknown,
    { by, signal }: Options<{ by?: "client" }> = {},
  ): Promise<CallResult> {
    const text = argumentText(input);
    return this.#activity.alongside(async () => {
      if (!(await this.#recovered(signal))) return NOT_BEGUN;
      return this.#call({ ...propose(this.#record, name, text, by), signal });
    });
  }

  /** Gives the model a prompt. Calls that still wait are closed as `not_run`. */
  run(
    prompt: string,
    { signal, attachment }: Options<{ attachment?: string }> = {},
  ): Promise<RunResult> {
    return this.#runInTurn(signal, async (loop, signal) => {
      if (prompt.trim() === "") return cannotRun("The prompt is empty.");
      for (const open of this.#waiting()) {
        const why = `${open.name} did not run: a new prompt came first.`;
        withdraw(reopen(this.#record, open), refused("not_run", why));
      }
      return startRun(this.#record, loop, { prompt, attachment }, signal);
    });
  }

  /** Carries on a run that a crash cut off. */
  resume({ signal }: Options = {}): Promise<RunResult> {
    return this.#runInTurn(signal, (loop, signal) => runLoop(this.#record, loop, signal));
  }

  /** The calls that wait for a decision, the oldest first. */
  pending(): Question[] {
    return this.#waiting().map(({ question }) => structuredClone(question as Question));
  }

  /** The call is judged again, so a rule that was added meanwhile still holds. */
  approve(callId: string, { by, signal }: Options<{ by?: string }> = {}): Promise<Decided> {
    return this.#decide(callId, { approved: true, by }, signal);
  }

  reject(
    callId: string,
    { by, reason, signal }: Options<{ by?: string; reason?: string }> = {},
  ): Promise<Decided> {
    return this.#decide(callId, { approved: false, by, reason }, signal);
  }

  /** Takes back the latest change that is left. With `skip`, passes over it instead. */
  undo({ signal, skip }: Options<{ skip?: boolean }> = {}): Promise<CallResult> {
    return this.#inTurn(signal, NOT_BEGUN, () => {
      const call = proposeUndo(this.#record, skip);
      if (typeof call === "string") return stored(this.#record, noCall(call), signal);
      return this.#call({ ...call, signal });
    });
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
  compact({ signal }: Options = {}): Promise<boolean> {
    return this.#inTurn(signal, false, async () => {
      const changed = await this.#engine.compact(this.#record, signal);
      await stored(this.#record, {}, signal);
      return changed;
    });
  }

  /** Resolves the calls that a crash interrupted. Every action does this first, once. */
  async recover(): Promise<void> {
    await this.#activity.alongside(() => this.#recovered());
  }

  /** Waits for what is under way, then releases the journal. Rejects if events are not stored. */
  close(): Promise<void> {
    this.#closing ??= this.#activity.close().then(this.#release);
    return this.#closing;
  }

  #waiting(): OpenCall[] {
    return [...this.#record.state.open.values()].filter(({ id, stage, agent }) => {
      // A sub-agent's call, if decided here, would run with this session's wider role.
      if (agent !== undefined) return false;
      const isInPipeline = this.#inPipeline.has(id);
      if (stage === "waiting") return !(isInPipeline && this.#engine.asksAtOnce);
      // A crash came between the approval and the start, so the approval may be given again.
      return stage === "approved" && !isInPipeline;
    });
  }

  #decide(callId: string, decision: Decision, signal?: AbortSignal): Promise<Decided> {
    const record = this.#record;
    const find = (): OpenCall | undefined => this.#waiting().find(({ id }) => id === callId);
    return this.#inTurn(signal, { ...NOT_BEGUN, callId }, async () => {
      // A listener can decide while the call is still on its way out of the pipeline.
      const leaving = find() && this.#inPipeline.get(callId);
      if (leaving && (await until(signal, leaving)) === "aborted") return { ...NOT_BEGUN, callId };
      const open = find();
      if (!open) return noCall(`No call with the id "${callId}" is waiting.`, callId);

      const loop = open.by === "model" ? this.#loop() : undefined;
      return this.#withDeadline(loop && this.#engine.deadlineMs, signal, async (signal) => {
        const call = reopen(record, open, signal);
        const decided = decide(call, decision);
        const outcome = decided.approved
          ? await this.#govern(call)
          : withdraw(call, decided.outcome);
        const run = loop && (await runLoop(record, loop, signal));
        return stored(record, { ...resultOf(callId, outcome), ...run }, signal);
      });
    });
  }

  async #call(call: Proposal): Promise<CallResult> {
    return stored(this.#record, resultOf(call.id, await this.#govern(call)), call.signal);
  }

  readonly #govern = (call: Proposal): Promise<Outcome> => {
    // It is listed before the pipeline starts, since a listener may call `pending` at any event.
    const outcome = Promise.resolve(call)
      .then(this.#engine.govern)
      .finally(() => this.#inPipeline.delete(call.id));
    this.#inPipeline.set(call.id, outcome);
    return outcome;
  };

  #loop(): Loop | undefined {
    const model = this.#engine.model();
    return model && { ...this.#engine, model, govern: this.#govern };
  }

  /** Returns false if `signal` fired while the journal was being read or recovered. */
  async #recovered(signal?: AbortSignal): Promise<boolean> {
    this.#recovery ??= this.#activity.alongside(() =>
      this.ready.then(() => recover(this.#record, this.#govern, this.#stopRecovery.signal)),
    );
    const waited = await untilSoonAfter(this.#record.clock, signal, this.#recovery);
    // Every later action waits for the recovery too, so it must not be left hanging.
    if (waited === "aborted") this.#stopRecovery.abort();
    return waited !== "aborted";
  }

  /** Runs `action` after the queued actions and the recovery. Returns `stopped` at an abort. */
  #inTurn<T>(signal: AbortSignal | undefined, stopped: T, action: () => Promise<T>): Promise<T> {
    return this.#activity.inTurn(async (earlier) => {
      if ((await untilSoonAfter(this.#record.clock, signal, earlier)) === "aborted") return stopped;
      return (await this.#recovered(signal)) ? action() : stopped;
    });
  }

  /** The same for a run. Its deadline starts when it leaves the queue, before the recovery. */
  #runInTurn(
    signal: AbortSignal | undefined,
    action: (loop: Loop, signal?: AbortSignal) => Promise<RunResult>,
  ): Promise<RunResult> {
    const stopped = (by?: AbortSignal): RunResult => ({
      text: "",
      ...(interruption(by) as Ending),
    });
    return this.#activity.inTurn(async (earlier) => {
      const waited = await untilSoonAfter(this.#record.clock, signal, earlier);
      if (waited === "aborted") return stopped(signal);
      return this.#withDeadline(this.#engine.deadlineMs, signal, async (signal) => {
        if (!(await this.#recovered(signal))) return stopped(signal);
        const loop = this.#loop();
        if (!loop) return cannotRun("No model is set.");
        return stored(this.#record, await action(loop, signal), signal);
      });
    });
  }

  #withDeadline<T>(
    ms: number | undefined,
    outer: AbortSignal | undefined,
    action: (signal?: AbortSignal) => Promise<T>,
  ): Promise<T> {
    if (ms === undefined) return action(outer);
    const { signal, cancel } = deadline(this.#record.clock, ms, outer);
    return action(signal).finally(cancel);
  }
}

const NOT_BEGUN = noCall("Nothing was done: the session was still busy when the wait was stopped.");

function cannotRun(detail: string): RunResult {
  return { reason: "model_error", text: "", detail };
}
