/** Finds the work that is left, in the open sessions and in those that only the journal has. */

import { messageOf } from "../kernel/outcome.ts";
import type { Kernel } from "../kernel/part.ts";
import type { Question } from "../kernel/record/events.ts";
import { questionOf } from "../kernel/record/life.ts";
import { State } from "../kernel/record/state.ts";
import { type Journal, type StoredSession, withoutRepeats } from "./journal.ts";
import type { Sessions } from "./sessions.ts";
import { holdsUpRun, isUndecided, waitingCalls } from "./waiting.ts";

export type Pending = Question & { readonly session: string };

/** Every call that waits, in this harness or in the journal. */
export async function pendingIn(kernel: Kernel, sessions: Sessions): Promise<Pending[]> {
  const live = sessions.loaded();
  const found = [...live].flatMap(([session, record]) =>
    waitingCalls(kernel, record).map((call) => ({ session, call })),
  );
  for await (const { session, state, isHeld } of storedIn(kernel, sessions)) {
    if (live.has(session)) continue;
    const calls = [...state.open.values()].filter((call) => isUndecided(call, isHeld));
    found.push(...calls.map((call) => ({ session, call })));
  }
  return found.flatMap(({ session, call }) => {
    const question = questionOf(call.life);
    return question ? { ...structuredClone(question), session } : [];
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
