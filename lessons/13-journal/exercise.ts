import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/governance/steps/write-ahead.ts",
  write: ["writeAhead"],
  test: "test/journal/write-ahead.test.ts",
  hints: [
    'Emit { type: "call_started", callId, tool, risk, idempotent }. The tool is call.name, and riskOf(call.tool) is the risk.',
    "Emitting only queues the event. await session.flush() is what waits for the disk, and it rejects if that fails.",
    'Flush only above L1. If it rejects, return refused("not_run", …) and do not call next.',
  ],
  introduces: [
    "session/journal.ts",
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
