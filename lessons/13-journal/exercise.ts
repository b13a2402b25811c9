import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/governance/steps/write-ahead.ts",
  write: ["writeAhead"],
  test: "test/journal/write-ahead.test.ts",
  hints: [
    'Look the call up in session.state.open. If it has started before and the tool is not idempotent, return broke("outcome_unknown", …). Otherwise emit { type: "call_started", callId, tool, risk, idempotent }.',
    "Emitting only queues the event. await session.flush(call.signal) is what waits for the disk, and it rejects if that fails.",
    'Skip the flush only for an L1 call that is idempotent or not isResumable. If the flush rejects, return refused("not_run", …) and do not call next.',
  ],
  introduces: [
    "loop/recovery.ts",
    "governance/steps/write-ahead.ts",
    "journal/file.ts",
    "journal/format.ts",
    "platform/lock.ts",
    "platform/vault.ts",
    "platform/atomic.ts",
    "platform/errors.ts",
  ],
} satisfies Exercise;
