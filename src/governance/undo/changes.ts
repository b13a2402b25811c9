/** What a session's calls have done to the world, and how each can be taken back. */
import type { Event, EventOf } from "../../kernel/record/events.ts";
import type { OpenCall } from "../../kernel/record/life.ts";
import type { State } from "../../kernel/record/state.ts";
import type { JsonObject } from "../../schema/values.ts";

/** The call that takes another back. */
export interface Undo {
  readonly name: string;
  readonly input: JsonObject;
  /** Set for a tool that may have changed something even when it reports a failure. */
  readonly ifFailed?: boolean;
}

declare module "../../kernel/record/events.ts" {
  interface Events {
    undo_declared: OfCall & { undo: Undo };
    undo_skipped: { callId: string };
    /** A command changed `count` paths. These are the first of them. */
    changes_noted: OfCall & { paths: readonly string[]; count: number };
  }
  interface CallFinished {
    undo?: Undo;
  }
  interface Proposers {
    undo: true;
  }
}

export interface Change {
  readonly callId: string;
  readonly tool: string;
  readonly undo?: Undo;
}

export class Changes {
  /** Those that have not been taken back, the oldest first. */
  readonly left: Change[] = [];
  /** By the id of a call that is still open. */
  readonly declared = new Map<string, Undo>();
  /** The open calls that are known to have changed nothing. */
  readonly #idle = new Set<string>();

  apply(event: Event, { open }: State): void {
    if (event.type === "undo_declared") this.declared.set(event.callId, event.undo);
    if (event.type === "undo_skipped") this.#forget(event.callId);
    if (event.type === "changes_noted" && event.count === 0) this.#idle.add(event.callId);
    if (event.type !== "call_finished") return;
    this.declared.delete(event.callId);
    const call = open.get(event.callId);
    if (!this.#idle.delete(event.callId) && call) this.#note(call, event);
  }

  #note({ id, by, parent, life: { start } }: OpenCall, end: EventOf<"call_finished">): void {
    if (by === "undo") {
      if (end.status === "ok") this.#forget(parent);
      return;
    }
    if (!start || start.risk === "L1" || end.status === "refused") return;
    // A write that reports a problem has changed nothing. A command that does may well have.
    if (end.status === "failed" && start.risk === "L2") return;
    this.left.push({ callId: id, tool: end.tool, undo: end.undo });
  }

  #forget(callId: string | undefined): void {
    const index = this.left.findLastIndex((change) => change.callId === callId);
    if (index >= 0) this.left.splice(index, 1);
  }
}
