/**
 * One conversation, as an application drives it. Each method records a fact and then lets the
 * pipeline or the loop act on the state, so none of them cares whether that state was built a
 * moment ago or read from last week's journal.
 */

import { messageOf, type Outcome, refused } from "../kernel/outcome.ts";
import type { Handler, Proposal, Proposer } from "../kernel/pipeline.ts";
import type { Explanation, Question, RunResult } from "../session/events.ts";
import { argumentText } from "../session/messages.ts";
import type { SessionRecord } from "../session/record.ts";
import { finish } from "../session/report.ts";
import type { OpenCall, State } from "../session/state.ts";
import { type Decision, decide } from "./decisions.ts";
import { reopen } from "./dispatch.ts";
import { type Loop, runLoop } from "./loop.ts";
import { recover } from "./recovery.ts";
import { proposeUndo } from "./undo.ts";

export interface CallResult extends Pick<Outcome, "status" | "code" | "output"> {
  readonly callId: string;
}

/** The outcome of the call that was decided on and, if a run was waiting for it, of that run. */
export type Decided = CallResult & Partial<RunResult>;

type Options<More = unknown> = Readonly<{ signal?: AbortSignal } & More>;

/** What a harness lends to its sessions. */
export interface SessionParts {
  readonly govern: Handler<Proposal>;
  /** There is none without a model. */
  loop(): Loop | undefined;
  /** Set while a journal is still being read. */
  readonly loading?: Promise<void>;
  explain(call: Proposal): Promise<Explanation>;
  /** Texts to put before the model along with a prompt. */
  brief(prompt: string): Promise<string[]>;
  compact(signal?: AbortSignal): Promise<boolean>;
  close(): Promise<void>;
}

export class Session {
  readonly name: string;
  /** Resolves when the journal has been read. Every method that returns a promise waits for it. */
  readonly ready: Promise<void>;
  readonly #record: SessionRecord;
  readonly #parts: SessionParts;
  readonly #calls = new Set<Promise<unknown>>();
  #recovery: Promise<void> | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #closing: Promise<void> | undefined;

  constructor(record: SessionRecord, parts: SessionParts) {
    this.name = record.name;
    this.ready = parts.loading ?? Promise.resolve();
    this.ready.catch(() => {});
    this.#record = record;
    this.#parts = parts;
  }

  get usage(): Readonly<State["usage"]> {
    return { ...this.#record.state.usage };
  }

  /** Whether a run is under way, waiting, or was cut off by a crash. */
  get unfinished(): boolean {
    return this.#record.state.run !== undefined;
  }

  /** Makes one call, outside the model's conversation. `input` is an object, or JSON text. */
  async call(
    name: string,
    input?: unknown,
    options: Options<{ by?: "client" }> = {},
  ): Promise<CallResult> {
    const text = argumentText(input);
    const result = this.recover().then(() =>
      this.#govern(this.#record.propose(name, text, options.by), options.signal),
    );
    this.#calls.add(result);
    return result.finally(() => this.#calls.delete(result));
  }

  /** Gives the model a prompt. Calls that still wait are closed as `not_run`. */
  run(prompt: string, { signal }: Options = {}): Promise<RunResult> {
    return this.#inTurn(async () => {
      const record = this.#record;
      if (!this.#parts.loop()) return cannotRun("No model is set.");
      if (prompt.trim() === "") return cannotRun("The prompt is empty.");
      const briefs = await this.#parts.brief(prompt);
      for (const open of [...record.state.open.values()]) {
        if (open.by !== "model" && !this.#waits(open)) continue;
        const why = `${open.name} did not run: a new prompt came first.`;
        finish(reopen(record, open), refused("not_run", why));
      }
      record.emit({ type: "run_started", prompt: prompt.toWellFormed() });
      for (const text of briefs) record.emit({ type: "note_added", text: text.toWellFormed() });
      return this.#carryOn(signal);
    });
  }

  /** Carries on a run that a crash cut off. */
  resume({ signal }: Options = {}): Promise<RunResult> {
    return this.#inTurn(() => this.#carryOn(signal));
  }

  /** The calls that wait for a decision, the oldest first. */
  pending(): Question[] {
    const waiting = [...this.#record.state.open.values()].filter((call) => this.#waits(call));
    return waiting.map((call) => JSON.parse(JSON.stringify(call.question)));
  }

  /** The call enters the pipeline afresh, so a rule that was added meanwhile still holds. */
  approve(callId: string, { by, signal }: Options<{ by?: string }> = {}): Promise<Decided> {
    return this.#decide(callId, { approved: true, by }, signal);
  }

  reject(
    callId: string,
    options: Options<{ by?: string; reason?: string }> = {},
  ): Promise<Decided> {
    const { by, reason, signal } = options;
    return this.#decide(callId, { approved: false, by, reason }, signal);
  }

  /** Takes back the latest change that is left. With `skip`, passes over it instead. */
  undo({ signal, skip }: Options<{ skip?: boolean }> = {}): Promise<CallResult> {
    return this.#inTurn(async () => {
      const call = proposeUndo(this.#record, skip);
      if (typeof call !== "string") return this.#govern(call, signal);
      return this.#stored(resultOf("", refused("not_run", call)));
    });
  }

  /** Says what would happen to a call, and why. Runs nothing. */
  async explain(name: string, input?: unknown, by: Proposer = "user"): Promise<Explanation> {
    await this.ready;
    const session = this.#record;
    const call: Proposal = { id: "-", name, arguments: argumentText(input), by, session };
    const explanation = await this.#parts.explain(call);
    session.emit({ type: "explained", ...explanation });
    return explanation;
  }

  /** Shortens the history now. Says whether there was anything to shorten. */
  compact({ signal }: Options = {}): Promise<boolean> {
    return this.#inTurn(async () => this.#stored(await this.#parts.compact(signal)));
  }

  /** Settles what a crash left open. Every action does this first, and it happens only once. */
  async recover(): Promise<void> {
    if (this.#closing) throw new Error(`The session "${this.name}" is closed. Open it again.`);
    this.#recovery ??= this.ready.then(() => recover(this.#record, this.#parts.govern));
    await this.#recovery;
  }

  /** Waits for what is under way, then lets go of the journal. */
  async close(): Promise<void> {
    await Promise.allSettled([this.#queue, ...this.#calls]);
    this.#closing ??= this.#parts.close();
    await this.#closing;
  }

  /** An approval that a crash kept from taking effect may be given again. */
  #waits({ id, stage, agent }: OpenCall): boolean {
    // A sub-agent's call, if decided here, would run with this session's wider role.
    if (agent !== undefined) return false;
    return (stage === "waiting" || stage === "approved") && !this.#record.deciding.has(id);
  }

  #decide(callId: string, decision: Decision, signal?: AbortSignal): Promise<Decided> {
    return this.#inTurn(async () => {
      const open = this.#record.state.open.get(callId);
      if (!open || !this.#waits(open)) {
        return resultOf(callId, refused("not_run", `No call with the id "${callId}" is waiting.`));
      }
      const call = reopen(this.#record, open, signal);
      const rejection = decide(call, decision);
      if (rejection) finish(call, rejection);
      const result = resultOf(callId, rejection ?? (await this.#parts.govern(call)));
      if (open.by !== "model" || !this.#parts.loop()) return this.#stored(result);
      return { ...result, ...(await this.#carryOn(signal)) };
    });
  }

  async #govern(call: Proposal, signal?: AbortSignal): Promise<CallResult> {
    return this.#stored(resultOf(call.id, await this.#parts.govern({ ...call, signal })));
  }

  async #carryOn(signal?: AbortSignal): Promise<RunResult> {
    const loop = this.#parts.loop();
    if (!loop) return cannotRun("No model is set.");
    return this.#stored(await runLoop(this.#record, loop, signal));
  }

  /** The caller hears of a result only once it is in the journal, or hears that it is not. */
  async #stored<T>(result: T): Promise<T> {
    await this.#record.flush().catch((error) => {
      const text = `The journal cannot be written: ${messageOf(error)}`;
      this.#record.emit({ type: "notice", text });
    });
    return result;
  }

  /** What moves the conversation goes one at a time. That is why two approvals run a call once. */
  #inTurn<T>(action: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(() => this.recover()).then(action);
    this.#queue = result.catch(() => {});
    return result;
  }
}

function resultOf(callId: string, { status, code, output }: Outcome): CallResult {
  return { callId, status, ...(code && { code }), output };
}

function cannotRun(detail: string): RunResult {
  return { reason: "model_error", text: "", detail };
}
