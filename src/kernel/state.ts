/**
 * A session's state is a fold over its events, and `apply` is the only thing that changes it. A
 * live session applies each event as it happens and a resumed one applies the journal, so there is
 * no "restore" code that could get it differently.
 */
import type { Event, FinishedTurn, Question } from "./events.ts";
import { History } from "./history.ts";
import { callsOf } from "./messages.ts";
import type { Usage } from "./model.ts";
import type { Undo } from "./outcome.ts";
import type { Proposer } from "./pipeline.ts";
import type { Principal, Risk } from "./tool.ts";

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
  started?: { readonly risk: Risk; readonly idempotent: boolean };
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
  readonly open = new Map<string, OpenCall>();
  readonly grants = new Set<string>();
  /** The latest last. */
  readonly changes: Change[] = [];
  /** Sub-agents and summaries included. */
  readonly usage = { turns: 0, input: 0, output: 0, estimated: false };
  started?: { readonly principal?: Principal; readonly role?: string };
  /** The run that is under way, waiting, or was cut off by a crash. */
  run?: Run;
  lastCallNumber = 0;

  constructor(past: Iterable<Event> = []) {
    for (const event of past) this.apply(event);
  }

  /** Whether some open call has been put to a person. */
  get hasQuestion(): boolean {
    return [...this.open.values()].some(({ question }) => question);
  }

  apply(event: Event): void {
    if (event.type === "turn_finished") this.usage.turns++;
    if ("usage" in event && event.usage) this.#spend(event.usage);
    if ("callId" in event) this.#applyToCall(event);
    // A sub-agent spends our budget and changes our world, but its conversation is its own.
    if (event.agent === undefined) this.#applyToConversation(event);
  }

  #applyToConversation(event: Event): void {
    this.history.apply(event);
    if (event.type === "session_started") this.started = event;
    if (event.type === "run_started") this.run = { turns: 0, objections: 0 };
    if (event.type === "run_finished" && event.reason !== "awaiting_approval") this.run = undefined;
    if (!this.run) return;

    if (event.type === "note_added" && event.objection) {
      this.run.objections++;
      this.run.turn = undefined;
    }
    if (event.type === "turn_finished") {
      this.run.turns++;
      this.run.turn = event;
      for (const { id, name, arguments: text } of callsOf(event.blocks)) {
        this.#openCall({ id, name, arguments: text, by: "model", stage: "queued" });
        if (event.finish === "complete") this.run.objections = 0;
      }
    }
  }

  #applyToCall(event: Extract<Event, { callId: string }>): void {
    const { callId } = event;
    if (event.type === "undo_skipped") this.#forgetChange(callId);
    if (event.type === "call_proposed") {
      const { tool: name, arguments: text, by, parent, agent } = event;
      this.#openCall({ id: callId, name, arguments: text, by, parent, agent, stage: "proposed" });
    }
    const call = this.open.get(callId);
    if (!call) return;

    if (event.type === "approval_requested") {
      const { tool, input, step, reason, preview } = event;
      call.question = { callId, tool, input, step, reason, preview };
      call.stage = "waiting";
    } else if (event.type === "approval_answered" && event.approved) {
      call.stage = "approved";
      if (event.grant) this.grants.add(event.grant);
    } else if (event.type === "call_started") {
      call.stage = "started";
      call.started = event;
      // Whatever a stand-in does is done in the name of the call that it stands in for.
      const served = call.by === "fallback" ? this.open.get(call.parent ?? "") : undefined;
      const { risk = "L1", idempotent = false } = served?.started ?? {};
      if (served) served.started = { risk, idempotent: idempotent && event.idempotent };
    } else if (event.type === "call_finished") {
      this.open.delete(callId);
      this.#noteChange(call, event);
    }
  }

  #noteChange(
    { id, by, parent, started }: OpenCall,
    end: Extract<Event, { type: "call_finished" }>,
  ): void {
    if (by === "undo") {
      if (end.status === "ok") this.#forgetChange(parent);
      return;
    }
    // A write that reports a problem has changed nothing. A command that does may well have.
    const didNothing =
      end.status === "refused" || (end.status === "failed" && started?.risk === "L2");
    if (!started || started.risk === "L1" || didNothing) return;
    this.changes.push({ callId: id, tool: end.tool, undo: end.undo });
  }

  #openCall(call: OpenCall): void {
    this.open.set(call.id, call);
    this.lastCallNumber = Math.max(this.lastCallNumber, callNumber(call.id));
  }

  #forgetChange(callId: string | undefined): void {
    const index = this.changes.findLastIndex((change) => change.callId === callId);
    if (index >= 0) this.changes.splice(index, 1);
  }

  #spend(usage: Usage): void {
    this.usage.input += usage.input;
    this.usage.output += usage.output;
    this.usage.estimated ||= usage.estimated === true;
  }
}

/** A call's id ends in its number within the session, which is what a person reads and types. */
export function callNumber(callId: string): number {
  return Number(callId.slice(callId.lastIndexOf("-") + 1)) || 0;
}
