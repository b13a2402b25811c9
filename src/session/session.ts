/**
 * One conversation, as an application drives it. Each method records a fact and then lets the
 * pipeline or the loop act on the state. So no method cares whether that state was built a moment
 * ago or read from last week's journal.
 */

import type { Action, ActionOptions, CallResult, Driver, Members } from "../governance/program.ts";
import { type Proposal, propose } from "../kernel/call/call.ts";
import { until } from "../kernel/clock.ts";
import { runLoop } from "../kernel/loop/loop.ts";
import { type Ending, interruption } from "../kernel/loop/stops.ts";
import { picture } from "../kernel/media.ts";
import type { Running } from "../kernel/part.ts";
import type { Proposer, Question, RunResult } from "../kernel/record/events.ts";
import { questionOf } from "../kernel/record/life.ts";
import { argumentText } from "../kernel/record/messages.ts";
import type { SessionRecord } from "../kernel/record/record.ts";
import type { State } from "../kernel/record/state.ts";
import type { Job, Work } from "./activity.ts";
import { type Explanation, explain } from "./explain.ts";
import type { OpenSession } from "./open-session.ts";
import {
  type ApproveOptions,
  type CallOptions,
  type RejectOptions,
  type RunOptions,
  unknownOptions,
} from "./options.ts";
import { governOnce } from "./own-ids.ts";
import { type Decided, noCall, resultOf, stored, withValue } from "./results.ts";
import { cannotRun, startRun } from "./start-run.ts";
import {
  carryOut,
  holdsUpRun,
  isOutdated,
  type Ruling,
  toDecide,
  waitingCalls,
} from "./waiting.ts";

export type Session = Conversation & Members;

const opened = new WeakMap<object, OpenSession>();

/** Pass `admission` if it is not yet known whether this opener is let in. */
export function sessionFor(open: OpenSession, admission?: Promise<void>): Session {
  const session = new Conversation(open, admission) as Session;
  opened.set(session, open);
  return session;
}

/** For Bridle's own adapters. It is not exported from the package. */
export function internalsOf(session: Session): Pick<OpenSession, "kernel" | "record"> {
  return opened.get(session) as OpenSession;
}

class Conversation {
  readonly name: string;
  /** Resolves when the journal has been read. Every method that returns a promise waits for it. */
  readonly ready: Promise<void>;
  readonly #open: OpenSession;
  readonly #record: SessionRecord;
  #isAdmitted: boolean;

  constructor(open: OpenSession, admission?: Promise<void>) {
    this.name = open.record.name;
    this.ready = admission ?? open.ready;
    this.#isAdmitted = !admission;
    // An opener who is refused gets the error from each method that they call.
    admission?.then(
      () => {
        this.#isAdmitted = true;
      },
      () => {},
    );
    this.#open = open;
    this.#record = open.record;
    const driver = this.#driver();
    for (const members of open.kernel.all("members")) {
      Object.defineProperties(this, Object.getOwnPropertyDescriptors(members(driver)));
    }
  }

  get usage(): Readonly<State["usage"]> {
    return { ...this.#record.state.usage };
  }

  /** Whether a run is under way, waiting, or was cut off by a crash. */
  get unfinished(): boolean {
    return this.#record.run !== undefined;
  }

  /** Makes one call, outside the model's conversation. `input` is an object, or JSON text. */
  call(name: string, input?: unknown, options: CallOptions = {}): Promise<CallResult> {
    const { by = "user", id } = options;
    const text = argumentText(input);
    const job = this.#job({ method: "call", options, takes: ["by", "id"] }, notBegun, (signal) => {
      const session = this.#record;
      if (id === undefined) return this.#call({ ...propose(session, name, text, by), signal });
      return this.#call({ id, name, arguments: text, by, session, signal, ownId: true });
    });
    return this.#open.activity.alongside(job);
  }

  /** Gives the model a prompt. */
  run(prompt: string, options: RunOptions = {}): Promise<RunResult> {
    const { attachment, keepWaiting } = options;
    const media = options.media?.map(picture);
    const action = { method: "run", options, takes: ["keepWaiting", "media", "attachment"] };
    return this.#run(action, (run) => startRun(run, { prompt, attachment, media }, keepWaiting));
  }

  /** Carries on a run that a crash cut off. */
  resume(options: ActionOptions = {}): Promise<RunResult> {
    return this.#run({ method: "resume", options }, runLoop);
  }

  /** The calls that wait for a decision, the oldest first. */
  pending(): Question[] {
    if (!this.#isAdmitted) {
      const text = "pending() was called before the journal was read. Await session.ready first.";
      this.#record.tell({ type: "notice", text });
      return [];
    }
    const waiting = waitingCalls(this.#open.kernel, this.#record);
    return waiting.flatMap(({ life }) => structuredClone(questionOf(life)) ?? []);
  }

  /** The call is judged again, so a rule that was added meanwhile still holds. */
  approve(callId: string, options: ApproveOptions = {}): Promise<Decided> {
    const { by, input, keepWaiting } = options;
    const changed = input === undefined ? undefined : argumentText(input);
    const action = { method: "approve", options, takes: ["by", "input", "keepWaiting"] };
    return this.#decide(action, callId, { approved: true, by, changed, keepWaiting });
  }

  reject(callId: string, options: RejectOptions = {}): Promise<Decided> {
    const { by, reason } = options;
    const action = { method: "reject", options, takes: ["by", "reason"] };
    return this.#decide(action, callId, { approved: false, by, reason });
  }

  /** Says what would happen to a call, by default a model's, and why. Runs nothing. */
  async explain(name: string, input?: unknown, by: Proposer = "model"): Promise<Explanation> {
    await this.ready;
    const session = this.#record;
    const call: Proposal = { id: "-", name, arguments: argumentText(input), by, session };
    const explanation = await explain(this.#open.kernel, call);
    session.tell({ type: "explained", ...explanation });
    return explanation;
  }

  /** Resolves the calls that a crash interrupted. Every action does this first, once. */
  recover(): Promise<void> {
    return this.#open.activity.recovered(this.ready);
  }

  /** Waits for what is under way, then releases the journal. Rejects if events are not stored. */
  close(): Promise<void> {
    const close = (): Promise<void> => this.#open.close();
    return this.#isAdmitted ? close() : this.ready.then(close, () => {});
  }

  #driver(): Driver {
    const open = this.#open;
    const { record, activity } = open;
    return {
      record,
      call: (action, proposal) => {
        const job = this.#job(action, notBegun, (signal) => {
          const call = proposal();
          if (typeof call === "string") return stored(record, noCall(call), signal);
          return this.#call({ ...call, signal });
        });
        return activity.queued(job);
      },
      change: (action, work) => {
        const unchanged = (): boolean => false;
        const job = this.#job(action, unchanged, async (signal) => {
          const hasChanged = await work(signal);
          await stored(record, {}, signal);
          return hasChanged;
        });
        return activity.queued(job);
      },
      soon: (work) => {
        // After a close, the journal may have another writer.
        if (!open.closing) this.ready.then(work).catch(() => {});
      },
    };
  }

  async #call(call: Proposal): Promise<CallResult> {
    const { kernel, root, parent } = this.#open;
    // A sub-agent may repeat an id that a crash left open, and only the root's recovery ends that.
    if (parent && root.leftOpen?.some(({ id }) => id === call.id)) {
      await until(call.signal, root.activity.recovered(this.ready));
    }
    const outcome = await (call.ownId ? governOnce(kernel, call) : kernel.govern(call));
    const result = await stored(this.#record, resultOf(call.id, outcome), call.signal);
    return withValue(result, outcome, call.ownId);
  }

  #run(action: Action, work: (run: Running) => Promise<RunResult>): Promise<RunResult> {
    const { kernel, record: session, activity } = this.#open;
    const job = this.#job(action, stoppedRun, async (signal) => {
      const { model } = kernel;
      if (!model) return cannotRun("No model is set.");
      return stored(session, await work({ kernel, session, model, signal }), signal);
    });
    return activity.queued(job, kernel.settings.deadlineMs);
  }

  #decide(action: Action, callId: string, ruling: Ruling): Promise<Decided> {
    const { kernel, record: session, activity } = this.#open;
    // This decision may queue behind another, after which the call can have a new question.
    const questionNow = (): Question | undefined =>
      questionOf(session.state.open.get(callId)?.life);
    const shown = this.ready.then(questionNow, questionNow);
    const stopped = (): Decided => ({ ...notBegun(), callId });
    const job = this.#job(action, stopped, async (outer) => {
      const open = await toDecide(kernel, session, callId, outer);
      if (!open) return noCall(`No call with the id "${callId}" is waiting.`, callId);
      if (isOutdated(ruling, await shown, open)) {
        return noCall(`The call "${callId}" now waits with another input. Look again.`, callId);
      }
      const model = holdsUpRun(session.state, open) ? kernel.model : undefined;
      return activity.withDeadline(model && kernel.settings.deadlineMs, outer, async (signal) => {
        const outcome = await carryOut(kernel, session, open, ruling, signal);
        const run = model && (await runLoop({ kernel, session, model, signal }));
        const result = await stored(session, { ...resultOf(callId, outcome), ...run }, signal);
        return withValue(result, outcome);
      });
    });
    return activity.queued(job);
  }

  /** Wraps a method's work with what the options of every method ask for. */
  #job<T>(
    { method, options, takes = [] }: Action,
    stopped: Job<T>["stopped"],
    own: Work<T>,
  ): Job<T> {
    const work: Work<T> = (signal) => {
      const stop = options.onEvent && this.#open.outlet.watchers.on("*", options.onEvent);
      for (const text of unknownOptions(method, options, [...takes, "signal", "onEvent"])) {
        this.#record.tell({ type: "notice", text });
      }
      return own(signal).finally(stop);
    };
    return { ready: this.ready, signal: options.signal, work, stopped };
  }
}

function stoppedRun(signal?: AbortSignal): RunResult {
  return { text: "", ...(interruption(signal) as Ending) };
}

function notBegun(): CallResult {
  return noCall("Nothing was done: the session was still busy when the wait was stopped.");
}
