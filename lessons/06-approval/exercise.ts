import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/governance/steps/approval.ts",
  write: ["approval", "isApproved"],
  test: "test/governance/steps/approval.test.ts",
  hints: [
    "approval returns a step: async (call, next) => …. Most calls only need call.onAdmitted?.() and next(call).",
    "Seek approval if call.verdict is an ask, and the call is neither granted nor approved. If seekApproval gives an outcome, return it.",
    "session.state.open.get(id) has the question that was asked and the stage. Compare canonical(question.input) with canonical(input).",
  ],
  introduces: [
    "governance/permissions/modes.ts",
    "governance/steps/approval.ts",
    "loop/decisions.ts",
    "loop/dispatch.ts",
  ],
} satisfies Exercise;
