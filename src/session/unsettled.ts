/** Finds the work that is left, in the open sessions and in those that only the journal has. */

import { messageOf } from "../kernel/outcome.ts";
import type { Kernel } from "../kernel/part.ts";
import type { Event, Question } from "../kernel/record/events.ts";
import { type OpenCall, questionOf } from "../kernel/record/life.ts";
import { State } from "../kernel/record/state.ts";
import type { Principal } from "../kernel/tool.ts";
import { type Journal, type StoredSession, withoutRepeats } from "./journal.ts";
import type { Sessions } from "./sessions.ts";
import { holdsUpRun, isUndecided, waitingCalls } from "./waiting.ts";

export interface Pending extends Question {
  readonly session: string;
  readonly principal: Principal | undefined;
  /** When it began to wait, in milliseconds since 1970. */
  readonly since: number;
}

/** When each open call was first put to a person. */
export class Since {
  readonly byCall = new Map<string, number>();

  apply(event: Event): void {
    if (event.type === "call_finished") this.byCall.delete(event.callId);
    if (event.type !== "approval_requested" || this.byCall.has(event.callId)) return;
    this.byCall.set(event.callId, event.at);
  }
}

/** Every call that waits, in this harness or in the journal, the oldest first. */
export async function pendingIn(kernel: Kernel, sessions: Sessions): Promise<Pending[]> {
  const live = sessions.loaded();
  const found = [...live].flatMap(([session, record]) =>
    entriesOf(waitingCalls(kernel, record), record.state, { session, principal: record.principal }),
  );
  for await (const { session, state, isHeld } of storedIn(kernel, sessions)) {
    if (live.has(session)) continue;
    const calls = [...state.open.values()].filter((call) => isUndecided(call, isHeld));
    found.push(...entriesOf(calls, state, { session, principal: state.started?.principal }));
  }
  return found.sort((a, b) => a.since - b.since);
}

function entriesOf(
  calls: readonly OpenCall[],
  state: State,
  whose: Pick<Pending, "session" | "principal">,
): Pending[] {
  return calls.flatMap(({ id, life }) => {
    const question = questionOf(life);
    const since = state.of(Since).byCall.get(id) ?? 0;
    return question ? { ...structuredClone(question), ...whose, since } : [];
  });
}

/** The sessions that a crash left in the middle of a call or a run. */
export async function unfinishedIn(kernel: Kernel, sessions: Sessions): Promise<string[]> {
  const names: string[] = [];
  for await (const { session, state, isHeld } of storedIn(kernel, sessions)) {
    const calls = [...state.open.values()].filter(({ life }) => life.stage !== "queued");
    const isCutOff = calls.some(({ life }) => life.stage !== "waiting");
    const isHeldUp = calls.some((call) => holdsUpRun(state, call));
    if (!isHeld && (isCutOff || (state.run && !isHeldUp))) names.push(session);
  }
  return names;
}

/** A session that cannot be read gets a notice, and does not hide the others. */
async function* storedIn(
  kernel: Kernel,
  sessions: Sessions,
): AsyncGenerator<StoredSession & { state: State }> {
  const journal: Journal | undefined = sessions.journal;
  if (journal && !journal.unsettled) {
    sessions.notify("", "This journal has no unsettled(), so only the open sessions are listed.");
  }
  for await (const stored of journal?.unsettled?.() ?? []) {
    const state = new State(kernel.all("fold"));
    try {
      for (const event of withoutRepeats(stored.events)) state.apply(event);
    } catch (error) {
      const problem = `The session "${stored.session}" is not listed, because it cannot be read`;
      sessions.notify(stored.session, `${problem}: ${messageOf(error)}`);
      continue;
    }
    yield { ...stored, state };
  }
}
