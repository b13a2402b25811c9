import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/kernel/call/approval.ts",
  write: ["approval", "isApproved"],
  test: "test/kernel/call/approval.test.ts",
  hints: [
    "approval returns a step: async (call, next) => …. The outcome is rejectionOf(call), or else what next(call) gives. Most outcomes just go back up.",
    'If the outcome is "waiting", call seekApproval(kernel, call, outcome). After "answered", begin again, so that a no ends the call and a yes has it judged again. A loop does that. Any other reply is the outcome to return.',
    "approvalOf(lifeOf(call)) is undefined unless a person said yes. Compare canonical(approval.question.input) with canonical(call.input).",
    "If the approval isChanged, the person wrote the arguments. Then the call is approved unless call.repairs includes REWRITTEN.",
  ],
  introduces: [
    "governance/modes/",
    "governance/roles/",
    "governance/waits.ts",
    "kernel/loop/",
    "session/",
  ],
} satisfies Exercise;
