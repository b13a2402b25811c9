import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/governance/steps/retry.ts",
  write: ["retry", "retriesOf"],
  earlier: {
    text: "const retry: Step =",
    change: "a retry must now be passed on with waited: true and isRetry: true",
  },
  test: "test/governance/steps/retry.test.ts",
  hints: [
    "A step may call next(call) more than once. Loop while isBreakdown(outcome) and attempts are left.",
    "Before each retry: waitMs = backoff(session.clock, attempt, FIRST_WAIT_MS, LONGEST_WAIT_MS), emit call_retried, then sleep(session.clock, waitMs, call.signal).",
    "Pass a retry on as { ...call, waited: true, isRetry: true }. If it comes back refused or waiting, return the outcome before it.",
  ],
  introduces: [
    "governance/steps/retry.ts",
    "governance/steps/rate-limit.ts",
    "governance/steps/concurrency.ts",
    "governance/steps/timeout.ts",
  ],
} satisfies Exercise;
