/**
 * Decides the order of one turn's calls. Reads may overlap, since none can affect another. Any
 * other call runs alone, in the model's order: "write the file, then run it" must mean just that.
 */

import { interrupted, type Outcome } from "../kernel/outcome.ts";
import type { Handler, Proposal } from "../kernel/pipeline.ts";
import type { SessionRecord } from "../session/record.ts";
import { finish } from "../session/report.ts";
import type { OpenCall } from "../session/state.ts";

export interface Dispatcher {
  readonly govern: Handler<Proposal>;
  readonly mayOverlap?: (name: string) => boolean;
}

/** Governs the model's open calls. Stops at one that must wait, which holds up those after it. */
export async function dispatch(
  session: SessionRecord,
  { govern, mayOverlap }: Dispatcher,
  signal?: AbortSignal,
): Promise<void> {
  const calls = openCalls(session, signal);
  const overlapping: Promise<Outcome>[] = [];
  for (const call of calls) {
    const overlaps = calls.length > 1 && mayOverlap?.(call.name);
    if (!overlaps && overlapping.length > 0) await Promise.all(overlapping.splice(0));
    if (session.state.open.get(call.id)?.stage === "waiting") break;
    if (signal?.aborted) {
      finish(call, interrupted(call.name));
      continue;
    }
    const outcome = await (overlaps ? untilAdmitted(call) : govern(call));
    if (outcome?.status === "waiting") break;
  }
  if (overlapping.length > 0) await Promise.all(overlapping);

  /** Even a read may need approval, so its neighbour starts only once that is settled. */
  function untilAdmitted(call: Proposal): Promise<Outcome | undefined> {
    return new Promise((resolve, reject) => {
      const outcome = govern({ ...call, onAdmitted: () => resolve(undefined) });
      overlapping.push(outcome);
      outcome.then(resolve, reject);
    });
  }
}

/** The calls of the model's last turn that have no outcome yet. */
export function openCalls(session: SessionRecord, signal?: AbortSignal): Proposal[] {
  const calls: Proposal[] = [];
  for (const call of session.state.open.values()) {
    // A sub-agent's calls are in its parent's state too, but they are not of this turn.
    if (call.by === "model" && !call.agent) calls.push(reopen(session, call, signal));
  }
  return calls;
}

export function reopen(session: SessionRecord, call: OpenCall, signal?: AbortSignal): Proposal {
  const { id, name, by, parent } = call;
  return { id, name, arguments: call.arguments, by, parent, session, signal };
}
