/**
 * Decides the order of one turn's calls. Reads may overlap, since none can affect another. Any
 * other call runs alone, in the model's order: "write the file, then run it" must mean just that.
 * Lesson 10.
 */
import { lifeOf, type Proposal, reopen } from "../call/call.ts";
import { finish } from "../call/report.ts";
import { interrupted, type Outcome } from "../outcome.ts";
import type { Running } from "../part.ts";
import type { SessionRecord } from "../record/record.ts";
import type { Ending } from "./stops.ts";

/** Governs the model's open calls. One that must wait holds up those after it, and ends the run. */
export async function dispatch({ kernel, session, signal }: Running): Promise<Ending | undefined> {
  const running: Promise<void>[] = [];
  let isHeldUp = false;
  let unstored: string | undefined;
  function note(outcome: Outcome): void {
    if (outcome.status === "refused") unstored ??= outcome.unstored;
    isHeldUp ||= outcome.status === "waiting" || unstored !== undefined;
  }

  const calls = openCalls(session, signal);
  for (const call of calls) {
    const overlaps = calls.length > 1 && kernel.tools.get(call.name)?.risk === "L1";
    if (!overlaps && running.length > 0) await Promise.all(running.splice(0));
    if (isHeldUp || lifeOf(call)?.stage === "waiting") break;
    if (signal?.aborted) finish(call, interrupted(call.name));
    else if (!overlaps) note(await kernel.govern(call));
    else {
      const ended = kernel.govern(call).then(note);
      running.push(ended);
      await untilCleared(call, ended);
    }
  }
  if (running.length > 0) await Promise.all(running);

  const left = openCalls(session);
  if (!unstored) return left.length > 0 ? { reason: "awaiting_approval" } : undefined;
  for (const call of left) finish(call, interrupted(call.name));
  return { reason: "aborted", detail: unstored };
}

/** Even a read may need approval, so its neighbour starts only once it is clear that it does not. */
function untilCleared({ id, session }: Proposal, ended: Promise<void>): Promise<void> {
  return new Promise((cleared, failed) => {
    const unsubscribe = session.events.on("*", (event) => {
      const isAllowed = event.type === "call_judged" && event.verdict === "allow";
      if ((isAllowed || event.type === "call_started") && event.callId === id) cleared();
    });
    ended.then(cleared, failed).then(unsubscribe);
  });
}

/** The calls of the model's last turn that have no result yet. */
export function openCalls(session: SessionRecord, signal?: AbortSignal): Proposal[] {
  const { history, open } = session.state;
  const calls: Proposal[] = [];
  for (const [id, result] of history.awaited) {
    const call = open.get(id);
    if (call && !result) calls.push(reopen(session, call, signal));
  }
  return calls;
}
