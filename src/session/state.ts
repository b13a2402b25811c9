/**
 * A session's state is a fold over its events, and `apply` is the only thing that changes it. A
 * live session applies each event as it happens and a resumed one applies the journal, so there is
 * no "restore" code that could get it differently.
 */

import type { Undo } from "../kernel/outcome.ts";
import type { Principal, Risk } from "../kernel/tool.ts";
import type { Event, EventOf, FinishedTurn, Mode, Proposer, Question } from "./events.ts";
import { Flow } from "./flow.ts";
import { History } from "./history.ts";
import type { Usage } from "./messages.ts";
import { callsOf } from "./messages.ts";

/** A call that has no outcome yet. */
export interface OpenCall {
  readonly id: string;
  readonly name: string;
  readonly arguments: string;
  readonly by: Proposer;
  readonly parent?: string;
  readonly agent?: string;
  stage: "queued" | "proposed" | "waiting" | "approved" | "started";
  question?: Question;
  /** When a person approved `question`, if one has. */
  approvedAt?: number;
  started?: { readonly risk: Risk; readonly idempotent: boolean };
  undo?: Undo;
}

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
    switch (event.type) {
      case "turn_finished":
        this.usage.turns++;
        this.#spend(event.usage);
        break;
      case "compacted":
        this.#spend(event.usage);
        break;
      case "call_proposed": {
        const { callId: id, tool: name, arguments: text, by, parent, agent } = event;
        this.#openCall({ id, name, arguments: text, by, parent, agent, stage: "proposed" });
        break;
      }
      case "approval_requested":
      case "approval_answered":
      case "call_started":
      case "undo_declared":
      case "call_finished":
        this.#advance(event);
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

  #advance(event: Extract<Event, { callId: string }>): void {
    const call = this.open.get(event.callId);
    if (!call) return;
    if (event.type === "call_started") {
      call.stage = "started";
      call.started = event;
      // A call is safe to repeat only if its fallback is, too.
      const served = call.by === "fallback" ? this.open.get(call.parent ?? "") : undefined;
      if (!served) return;
      const { risk = "L1", idempotent = false } = served.started ?? {};
      served.started = { risk, idempotent: idempotent && event.idempotent };
    } else if (event.type === "undo_declared") {
      call.undo = event.undo;
    } else if (event.type === "call_finished") {
      this.open.delete(call.id);
      this.#noteChange(call, event);
    } else if (event.type === "approval_requested") {
      const { callId, tool, input, step, reason, preview, destinations } = event;
      call.question = {
        callId,
        tool,
        input,
        step,
        reason,
        preview,
        ...(destinations && { destinations }),
      };
      call.stage = "waiting";
      call.approvedAt = undefined;
    } else if (event.type === "approval_answered" && event.approved) {
      call.stage = "approved";
      call.approvedAt = event.at;
      if (event.grant) this.grants.add(event.grant);
    }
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
    if (!this.open.has(call.id)) {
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

/** Whether the call is the session's own, and not part of a sub-agent's work or of another call. */
export function isOwn(call: OpenCall): boolean {
  return call.agent === undefined && call.by !== "fallback";
}

/** Whether the call can still run after a crash: by `resume`, or by a person's approval. */
export function isResumable(call: OpenCall): boolean {
  return isOwn(call) && (call.by === "model" || call.question !== undefined);
}

/** A call's id ends in its number within the session, which is what a person reads and types. */
export function callNumber(callId: string): number {
  return Number(callId.slice(callId.lastIndexOf("-") + 1)) || 0;
}
