/**
 * A session's state is a fold over its events, and `apply` is the only thing that changes it. A
 * live session applies each event as it happens and a resumed one applies the journal, so there is
 * no "restore" code that could get it differently. Lesson 13.
 */
import type { Event, EventOf, FinishedTurn, SessionStarted } from "./events.ts";
import { History } from "./history.ts";
import { move, type OpenCall } from "./life.ts";
import { callsOf, type Usage } from "./messages.ts";

/** A part's own state. It gets each event before the kernel's state does. */
export type Fold<Own = unknown> = new () => Own & { apply(event: Event, state: State): void };

export interface Run {
  turns: number;
  /** How many turns in a row were sent back. */
  objections: number;
  /** The turn that the loop has yet to act on. */
  turn?: FinishedTurn;
}

export class State {
  readonly history = new History();
  readonly open = new Map<string, OpenCall>();
  /** The questions that a person has answered with "always". */
  readonly grants = new Set<string>();
  /** Sub-agents and summaries included. */
  readonly usage = { turns: 0, input: 0, output: 0, estimated: false };
  started?: SessionStarted;
  /** The run that is under way, waiting, or was cut off by a crash. */
  run?: Run;
  lastCallNumber = 0;
  lastSeq = 0;
  readonly #folds: Map<Fold, InstanceType<Fold>>;

  constructor(folds: readonly Fold[] = []) {
    this.#folds = new Map(folds.map((Own) => [Own, new Own()]));
  }

  /** The state of an installed part. */
  of<Own>(fold: Fold<Own>): Own {
    return this.#folds.get(fold) as Own;
  }

  /** Throws, and changes nothing, if a live event makes an illegal move. */
  apply(event: Event, isLive = false): void {
    const call = "callId" in event ? this.open.get(event.callId) : undefined;
    const life = call && move(call.life, event, isLive);
    for (const fold of this.#folds.values()) fold.apply(event, this);
    if (call && life) call.life = life;
    this.lastSeq = Math.max(this.lastSeq, event.seq ?? 0);
    if ("usage" in event && event.usage) this.#spend(event.usage);
    if (event.type === "turn_finished") this.usage.turns++;
    this.#applyToCalls(event, call);
    // A sub-agent's tokens and calls count for its parent too. Its conversation does not.
    if (event.agent !== undefined) return;
    this.history.apply(event);
    this.#applyToRun(event);
  }

  #applyToCalls(event: Event, call: OpenCall | undefined): void {
    switch (event.type) {
      case "call_proposed": {
        const { callId: id, tool: name, arguments: text, by, parent, agent, ownId } = event;
        const origin = { by, parent, agent, ownId, isInner: this.open.has(parent ?? "") };
        this.#add({ id, name, arguments: text, life: { stage: "proposed" }, ...origin });
        break;
      }
      case "approval_answered":
        if (event.approved && event.grant) this.grants.add(event.grant);
        if (call && event.input) call.arguments = JSON.stringify(event.input);
        break;
      case "call_started":
        if (call?.isInner) this.#startOuter(this.open.get(call.parent ?? ""), event);
        break;
      case "call_finished":
        this.open.delete(event.callId);
    }
  }

  #applyToRun(event: Event): void {
    const { run } = this;
    switch (event.type) {
      case "session_started":
        this.started ??= event;
        break;
      case "run_started":
        this.run = { turns: 0, objections: 0, turn: undefined };
        break;
      case "turn_finished":
        if (run) this.#addTurn(run, event);
        break;
      case "note_added":
        if (!run || !event.objection) break;
        run.objections++;
        run.turn = undefined;
        break;
      case "run_finished":
        if (event.reason !== "awaiting_approval") this.run = undefined;
    }
  }

  #addTurn(run: Run, turn: FinishedTurn): void {
    run.turns++;
    run.turn = turn;
    for (const { id, name, arguments: text } of callsOf(turn.blocks)) {
      this.#add({ id, name, arguments: text, life: { stage: "queued" }, by: "model" });
      if (turn.finish === "complete") run.objections = 0;
    }
  }

  #add(call: OpenCall): void {
    if (!call.ownId) this.lastCallNumber = Math.max(this.lastCallNumber, callNumber(call.id));
    this.open.set(call.id, call);
  }

  /** A call has started once its inner call has. It is safe to repeat only if both are. */
  #startOuter(outer: OpenCall | undefined, inner: EventOf<"call_started">): void {
    if (!outer) return;
    const { risk = "L1", idempotent = false, at = inner.at } = outer.life.start ?? {};
    const start = { ...inner, risk, at, idempotent: idempotent && inner.idempotent };
    outer.life = move(outer.life, start, false);
  }

  #spend({ input, output, estimated = false }: Usage): void {
    this.usage.input += input;
    this.usage.output += output;
    this.usage.estimated ||= estimated;
  }
}

/** A call's id ends in its number within the session, which is what a person reads and types. */
export function callNumber(callId: string): number {
  return Number(callId.slice(callId.lastIndexOf("-") + 1)) || 0;
}
