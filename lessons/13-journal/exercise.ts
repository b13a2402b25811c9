import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/kernel/call/write-ahead.ts",
  write: ["writeAhead"],
  test: "test/kernel/call/write-ahead.test.ts",
  hints: [
    'Look the call up in session.state.open. If open.life.start is set, it has started before. Then it may start again only if it was idempotent then and is now. Otherwise return broke("outcome_unknown", …).',
    'Emit { type: "call_started", callId, tool, risk, idempotent }, where idempotent is true or false. Then await session.flush(call.signal). If that rejects, return refused("not_run", …) and do not call next.',
    "Skip the flush only for an L1 call that is idempotent, or that cannot come back. A call can come back if isResumable(open), or if open.isInner.",
  ],
  introduces: [
    "adapters/journal/file.ts",
    "adapters/journal/format.ts",
    "adapters/journal/reading.ts",
    "adapters/journal/summaries.ts",
    "governance/answer-schema/",
    "governance/extensions/",
    "governance/flow/",
    "governance/own-fields/",
    "governance/results/",
    "governance/standard-schema/index.ts",
    "governance/standard-schema/parse-input.ts",
    "governance/undo/",
    "platform/atomic.ts",
    "platform/holder.ts",
    "platform/lines.ts",
    "platform/lock.ts",
    "platform/queue.ts",
    "platform/vault.ts",
  ],
} satisfies Exercise;
