/**
 * Resolves the calls that a crash left open. "Started" is recorded before a tool runs, so a call
 * without it certainly did not run, and a call with it may have. Nothing can tell which, and only
 * an idempotent call is safe to run again.
 */
import { broke, refused } from "../kernel/outcome.ts";
import type { Handler } from "../kernel/call/step.ts";
import { isOwn, isResumable } from "../kernel/record/life.ts";
import { finish, type Proposal, reopen } from "../kernel/call/report.ts";
import type { SessionRecord } from "../kernel/record/record.ts";

export async function recover(
  session: SessionRecord,
  govern: Handler<Proposal>,
  signal?: AbortSignal,
): Promise<void> {
  // The latest first, so that a fallback or a sub-agent's call ends before the call it served.
  for (const open of session.leftOpen.toReversed()) {
    const call = reopen(session, open, signal);
    if (!open.started) {
      if (isResumable(open)) continue;
      finish(call, refused("not_run", `${call.name} did not run: ${CRASH}.`));
    } else if (isOwn(open) && open.started.idempotent) {
      await govern(call);
    } else {
      const advice = "It may or may not have taken effect. Check before you try it again.";
      finish(call, broke("outcome_unknown", `${call.name} had started when ${CRASH}. ${advice}`));
    }
  }
}

const CRASH = "the process ended";
