import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/kernel/chain.ts",
  write: ["judge"],
  test: "test/kernel/chain.test.ts",
  hints: [
    "Keep two lists as you go down the links: the verdicts that count, which start as a copy of earlier, and what each link said.",
    "Await link.answer(call) inside a try. In the catch, make up an answer of your own: a deny. Stop asking links once any verdict is a deny.",
    "An answer counts unless it is an ask from a waivable link and an allow came before it. A verdict is the answer with step: link.name added.",
  ],
  introduces: [
    "kernel/pipeline.ts",
    "kernel/chain.ts",
    "session/record.ts",
    "session/events.ts",
    "session/state.ts",
    "session/history.ts",
    "session/messages.ts",
    "session/proposal.ts",
    "session/journal.ts",
    "session/masked.ts",
    "session/cut.ts",
    "governance/call.ts",
    "governance/steps/report.ts",
    "governance/steps/permissions.ts",
    "governance/steps/run.ts",
    "governance/permissions/rules.ts",
    "governance/permissions/tool-lists.ts",
    "governance/permissions/tool-policy.ts",
    "governance/permissions/grants.ts",
    "governance/permissions/wildcard.ts",
  ],
} satisfies Exercise;
