/**
 * Decides the order of one turn's calls. Reads may overlap, since none can affect another. Any
 * other call runs alone, in the model's order: "write the file, then run it" must mean just that.
 */
import { interrupted, type Outcome } from "../outcome.ts";
import type { Handler } from "../call/step.ts";
import { type Proposal, reopen, withdraw } from "../call/report.ts";
import type { SessionRecord } from "../record/record.ts";
import type { Ending } from "./stops.ts";

export interface Dispatcher {
  readonly govern: Handler<Proposal>;
  readonly mayOverlap?: (name: string) => boolean;
}

/** Governs the model's open calls. One that must wait holds up those after it, and ends the run. */
export async function dispatch(
  session: SessionRecord,
  { govern, mayOverlap }: Dispatcher,
  signal?: AbortSignal,
): Promise<Ending | undefined> {
  const running: Promise<void>[] = [];
  let isHeldUp = false;
  let unstored: string | undefined;
  function note(outcome: Outcome): void {
    if (outcome.status === "refused") unstored ??= outcome.unstored;
    isHeldUp ||= outcome.status === "waiting" || unstored !== undefined;
  }

  const calls = openCalls(session, signal);
  for (const call of calls) {
    const overlaps = calls.length > 1 && mayOverlap?.(call.name);
    if (!overlaps && running.length > 0) await Promise.all(running.splice(0));
    if (isHeldUp || session.state.open.get(call.id)?.stage === "waiting") break;
    const governing = (): Promise<void> => govern(call).then(note);
    if (signal?.aborted) withdraw(call, interrupted(call.name));
    else if (overlaps) await untilCleared(call, governing, running);
    else await governing();
  }
  await Promise.all(running);

  const left = openCalls(session);
  if (!unstored) return left.length > 0 ? { reason: "awaiting_approval" } : undefined;
  for (const call of left) withdraw(call, interrupted(call.name));
  return { reason: "aborted", detail: unstored };
}

/** Even a read may need approval, so its neighbour starts only once it is clear that it does not. */
function untilCleared(
  { id, session }: Proposal,
  governing: () => Promise<void>,
  running: Promise<void>[],
): Promise<void> {
  return new Promise((cleared, failed) => {
    const unsubscribe = session.events.on("*", (event) => {
      const isAllowed = event.type === "call_judged" && event.verdict === "allow";
      if ((isAllowed || event.type === "call_started") && event.callId === id) cleared();
    });
    const ended = governing();
    running.push(ended);
    ended.then(cleared, failed).then(unsubscribe);
  });
}

/** The calls of the model's last turn that have no outcome yet. */
export function openCalls(session: SessionRecord, signal?: AbortSignal): Proposal[] {
  // A sub-agent's calls are in its parent's state too, but they are not of this turn.
  const own = [...session.state.open.values()].filter(
    ({ by, agent, isSetAside }) => by === "model" && !agent && !isSetAside,
  );
  return own.map((call) => reopen(session, call, signal));
}
