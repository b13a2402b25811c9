import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/governance/permissions.ts",
  write: ["judge", "outranks"],
  test: "test/governance/permissions.test.ts",
  hints: [
    "Keep the verdict so far as you go down the links. It starts as call.verdict.",
    "Await link.answer(call) inside a try. In the catch, make up an answer of your own: a deny.",
    "An answer replaces the verdict if there is none yet, if it is a deny, or if it is an ask over an allow from a link that is not waivable.",
  ],
  introduces: [
    "kernel/pipeline.ts",
    "kernel/report.ts",
    "kernel/record.ts",
    "kernel/events.ts",
    "kernel/state.ts",
    "kernel/history.ts",
    "kernel/cut.ts",
    "kernel/clock.ts",
    "governance/permissions.ts",
    "governance/rules.ts",
    "governance/tool-policy.ts",
    "governance/wildcard.ts",
  ],
} satisfies Exercise;
