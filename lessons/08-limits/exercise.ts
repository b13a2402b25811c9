import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/governance/retry/index.ts",
  write: ["tryAgain", "retriesOf"],
  test: "test/governance/retry/retry.test.ts",
  hints: [
    "A step may call next(call) more than once. Loop while isBreakdown(outcome) and attempts are left. A tool that is not idempotent gets none, and retries: 0 means none.",
    'Before each retry, with attempt from 0: waitMs = backoff(session.clock, attempt, FIRST_WAIT_MS, LONGEST_WAIT_MS). Emit { type: "call_retried", callId, tool, reason, waitMs }. Then sleep(session.clock, waitMs, call.signal).',
    '"refused" and "waiting" both claim that the call never ran. If a retry comes back as either, return the outcome before it.',
  ],
  introduces: ["governance/limits/", "governance/retry/"],
} satisfies Exercise;
