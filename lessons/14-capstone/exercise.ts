import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/cli/commands/demo-shop.ts",
  write: ["refundTool"],
  test: "test/cli/demo-shop.test.ts",
  hints: [
    "Start from a copy of orderTool. Which risk level makes the default mode ask?",
    "A rule about the shape of one argument belongs in the schema: exclusiveMinimum. A rule that needs the order belongs in policy.",
    "The policy runs again when the approval comes. So compare with paid - refunded, and have run add to refunded.",
  ],
  introduces: [
    "core.ts",
    "harness.ts",
    "cli/commands/demo-shop.ts",
    "loop/session.ts",
    "loop/undo.ts",
    "loop/sessions.ts",
    "loop/activity.ts",
    "loop/results.ts",
    "governance/steps/added.ts",
    "governance/steps/check-result.ts",
    "governance/permissions/policy.ts",
    "governance/settings.ts",
    "governance/permissions/flow.ts",
    "governance/steps/note-flow.ts",
    "governance/permissions/reach.ts",
    "governance/permissions/sandbox.ts",
    "governance/gate/declaration.ts",
    "governance/permissions/explain.ts",
    "governance/gate/answers.ts",
    "context/prompt.ts",
  ],
} satisfies Exercise;
