/**
 * Settles the calls that a crash left open. "Started" is recorded before a tool runs, so a call
 * without it certainly did not run, and a call with it may have. Nothing can tell which, and only
 * an idempotent call is safe to run again.
 */

import { broke, refused } from "../kernel/outcome.ts";
import type { Handler, Proposal } from "../kernel/pipeline.ts";
import type { SessionRecord } from "../session/record.ts";
import { finish } from "../session/report.ts";
import type { OpenCall } from "../session/state.ts";
import { reopen } from "./dispatch.ts";

export async function recover(
  session: SessionRecord,
  govern: Handler<Proposal>,
  signal?: AbortSignal,
): Promise<void> {
  // The latest first, so that a stand-in or a sub-agent's call closes before the call it served.
  for (const open of [...session.state.open.values()].reverse()) {
    const call = reopen(session, open, signal);
    if (!open.started) {
      if (!canGoOn(open)) finish(call, refused("not_run", `${call.name} did not run: ${CRASH}.`));
    } else if (isOwn(open) && open.started.idempotent) {
      await govern(call);
    } else {
      const advice = "It may or may not have taken effect. Check before you try it again.";
      finish(call, broke("outcome_unknown", `${call.name} had started when ${CRASH}. ${advice}`));
    }
  }
}

const CRASH = "the process ended";

/** Whether the call is the session's own, and not part of some other call. */
function isOwn(call: OpenCall): boolean {
  return call.agent === undefined && call.by !== "fallback";
}

/** The loop will get to the model's calls, and a person to those that they were asked about. */
function canGoOn(call: OpenCall): boolean {
  return isOwn(call) && (call.by === "model" || call.question !== undefined);
}
