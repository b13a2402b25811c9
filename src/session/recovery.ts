/**
 * Resolves the calls that a crash left open. "Started" is recorded before a tool runs, so a call
 * without it certainly did not run, and a call with it may have. Nothing can tell which, and only
 * an idempotent call is safe to run again.
 */
import { rejectionOf } from "../kernel/call/approval.ts";
import { reopen } from "../kernel/call/call.ts";
import { finish } from "../kernel/call/report.ts";
import { broke } from "../kernel/outcome.ts";
import type { Kernel } from "../kernel/part.ts";
import { isOwn, isResumable, type OpenCall } from "../kernel/record/life.ts";
import type { SessionRecord } from "../kernel/record/record.ts";
import { withdraw } from "./waiting.ts";

const CRASH = "the process ended";

export async function recover(
  kernel: Kernel,
  session: SessionRecord,
  leftOpen: readonly OpenCall[],
  signal?: AbortSignal,
): Promise<void> {
  // The latest first, so that a fallback or a sub-agent's call ends before the call it served.
  for (const open of leftOpen.toReversed()) {
    const call = reopen(session, open, signal);
    const { start } = open.life;
    const rejection = rejectionOf(call);
    if (rejection) {
      finish(call, rejection);
    } else if (!start) {
      if (!isResumable(open)) withdraw(session, open, CRASH);
    } else if (isOwn(open) && start.idempotent) {
      await kernel.govern(call);
    } else {
      const advice = "It may or may not have taken effect. Check before you try it again.";
      finish(call, broke("outcome_unknown", `${call.name} had started when ${CRASH}. ${advice}`));
    }
  }
}
