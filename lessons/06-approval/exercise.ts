import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/governance/steps/approval.ts",
  write: ["approval", "isApproved"],
  test: "test/governance/steps/approval.test.ts",
  hints: [
    "approval returns a step: async (call, next) => …. It passes the call on with approved set, and most outcomes just go back up.",
    'If the outcome is "waiting", call seekApproval. After a yes, pass the call on again, so that it is judged again. A loop does that.',
    "session.state.open.get(id) has the question that was asked, and approvedAt. Compare canonical(question.input) with canonical(input).",
  ],
  introduces: [
    "governance/permissions/mode.ts",
    "governance/permissions/role.ts",
    "governance/steps/approval.ts",
    "governance/steps/question.ts",
    "session/invisible.ts",
    "session/decisions.ts",
  ],
} satisfies Exercise;
