import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/governance/steps/permissions.ts",
  write: ["judge", "outranks"],
  test: "test/kernel/chain.test.ts",
  hints: [
    "Keep the verdict so far as you go down the links. It starts as call.verdict.",
    "Await link.answer(call) inside a try. In the catch, make up an answer of your own: a deny.",
    "An answer replaces the verdict if there is none yet, if it is a deny, or if it is an ask over an allow from a link that is not waivable.",
  ],
  introduces: [
    "kernel/pipeline.ts",
    "session/report.ts",
    "session/record.ts",
    "session/events.ts",
    "session/state.ts",
    "session/history.ts",
    "session/cut.ts",
    "kernel/clock.ts",
    "governance/steps/permissions.ts",
    "governance/permissions/rules.ts",
    "governance/permissions/tool-policy.ts",
    "governance/permissions/wildcard.ts",
  ],
} satisfies Exercise;
