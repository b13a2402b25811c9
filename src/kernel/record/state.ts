/**
 * A session's state is a fold over its events, and `apply` is the only thing that changes it. A
 * live session applies each event as it happens and a resumed one applies the journal, so there is
 * no "restore" code that could get it differently.
 */

import type { Undo } from "../outcome.ts";
import type { Principal } from "../tool.ts";
import type { Event, EventOf, FinishedTurn, Mode } from "./events.ts";
import { Flow } from "../../governance/flow/state.ts";
import { History } from "./history.ts";
import { callsOf, type Usage } from "./messages.ts";
import { advance, type OpenCall } from "./life.ts";

export interface Run {
  turns: number;
  /** How many turns in a row were sent back. */
  objections: number;
  /** The turn that the loop has yet to act on. */
  turn?: FinishedTurn;
}

/** Something that a call did to the world. */
export interface Change {
  readonly callId: string;
  readonly tool: string;
  readonly undo?: Undo;
}

export class State {
  readonly history = new History();
  readonly flow = new Flow();
  readonly open = new Map<string, OpenCall>();
  /** The calls whose id the caller chose. They are remembered, so that none runs twice. */
  readonly named = new Map<
    string,
    { name: string; arguments: string; end?: EventOf<"call_finished"> }
  >();
  readonly grants = new Set<string>();
  /** In order, the oldest first. */
  readonly changes: Change[] = [];
  /** Sub-agents and summaries included. */
  readonly usage = { turns: 0, input: 0, output: 0, estimated: false };
  started?: { readonly principal?: Principal; readonly role?: string };
  /** The run that is under way, waiting, or was cut off by a crash. */
  run?: Run;
  /** The mode that the session was last given. */
  mode?: Mode;
  lastCallNumber = 0;
  lastSeq = 0;

  constructor(past: Iterable<Event> = []) {
    for (const event of past) this.apply(event);
  }

  /** Whether some open call has been put to a person. */
  get hasQuestion(): boolean {
    return [...this.open.values()].some(({ question }) => question);
  }

  apply(event: Event): void {
    this.lastSeq = Math.max(this.lastSeq, event.seq ?? 0);
    this.flow.apply(event);
    this.#applyToWork(event);
    // A sub-agent's tokens and changes count for its parent too. Its conversation does not.
    if (event.agent !== undefined) return;
    this.history.apply(event);
    this.#applyToRun(event);
  }

  #applyToWork(event: Event): void {
    const call = "callId" in event ? this.open.get(event.callId) : undefined;
    if (call) advance(call, event);
    switch (event.type) {
      case "turn_finished":
        this.usage.turns++;
        this.#spend(event.usage);
        break;
      case "compacted":
      case "summary_discarded":
        this.#spend(event.usage);
        break;
      case "call_proposed": {
        const { callId: id, tool: name, arguments: text, by, parent, agent } = event;
        if (event.ownId) this.named.set(id, { name, arguments: text });
        this.#openCall({ id, name, arguments: text, by, parent, agent, stage: "proposed" });
        break;
      }
      case "approval_answered":
        if (event.approved && event.grant) this.grants.add(event.grant);
        break;
      case "call_started":
        this.#noteFallback(event);
        break;
      case "call_finished":
        this.#closeCall(event);
        break;
      case "undo_skipped":
        this.#forgetChange(event.callId);
    }
  }

  #applyToRun(event: Event): void {
    const { run } = this;
    switch (event.type) {
      case "session_started":
        this.started = event;
        this.mode = event.mode;
        break;
      case "mode_set":
        this.mode = event.mode;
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
      this.#openCall({ id, name, arguments: text, by: "model", stage: "queued" });
      if (turn.finish === "complete") run.objections = 0;
    }
  }

  /** A call is safe to repeat only if its fallback is, too. */
  #noteFallback(event: EventOf<"call_started">): void {
    const { by, parent = "" } = this.open.get(event.callId) ?? {};
    const served = by === "fallback" ? this.open.get(parent) : undefined;
    if (!served) return;
    const { risk = "L1", idempotent = false } = served.started ?? {};
    served.started = {
      risk,
      idempotent: idempotent && event.idempotent,
      at: served.started?.at ?? event.at,
    };
  }

  #closeCall(end: EventOf<"call_finished">): void {
    const call = this.open.get(end.callId);
    if (!call) return;
    this.open.delete(call.id);
    this.#noteChange(call, end);
    const named = this.named.get(call.id);
    if (named) named.end = end;
  }

  #noteChange({ id, by, parent, started }: OpenCall, end: EventOf<"call_finished">): void {
    if (by === "undo") {
      if (end.status === "ok") this.#forgetChange(parent);
      return;
    }
    if (!started || started.risk === "L1" || end.status === "refused") return;
    // A write that reports a problem has changed nothing. A command that does may well have.
    if (end.status === "failed" && started.risk === "L2") return;
    this.changes.push({ callId: id, tool: end.tool, undo: end.undo });
  }

  #openCall(call: OpenCall): void {
    if (!this.open.has(call.id) && !this.named.has(call.id)) {
      this.lastCallNumber = Math.max(this.lastCallNumber, callNumber(call.id));
    }
    this.open.set(call.id, call);
  }

  #forgetChange(callId: string | undefined): void {
    const index = this.changes.findLastIndex((change) => change.callId === callId);
    if (index >= 0) this.changes.splice(index, 1);
  }

  #spend(usage: Usage | undefined): void {
    if (!usage) return;
    this.usage.input += usage.input;
    this.usage.output += usage.output;
    this.usage.estimated ||= usage.estimated === true;
  }
}

/** A call's id ends in its number within the session, which is what a person reads and types. */
export function callNumber(callId: string): number {
  return Number(callId.slice(callId.lastIndexOf("-") + 1)) || 0;
}
