import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/kernel/call/approval.ts",
  write: ["approval", "isApproved"],
  test: "test/kernel/call/approval.test.ts",
  hints: [
    "approval returns a step: async (call, next) => …. It calls next({ ...call, approved: isApproved(call) }), and most outcomes just go back up.",
    'If the outcome is "waiting", call seekApproval(call, outcome, ask). After a yes, pass the call on again, so that it is judged again. A loop does that. Any other reply has the outcome to return.',
    "A question only shows that someone was asked. approvedAt shows the yes, and it may be 0. Compare canonical(question.input) with canonical(input).",
    "If the entry isChanged, the person wrote the arguments. Then the call is approved unless repairs includes REWRITTEN.",
  ],
  introduces: [
    "governance/modes/index.ts",
    "governance/roles/index.ts",
    "kernel/call/approval.ts",
    "kernel/call/question.ts",
    "session/invisible.ts",
    "session/decisions.ts",
  ],
} satisfies Exercise;
