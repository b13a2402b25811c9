import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/cli/demo-shop.ts",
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
    "cli/demo-shop.ts",
    "kernel/session.ts",
    "kernel/undo.ts",
    "governance/sessions.ts",
    "governance/policy.ts",
    "governance/settings.ts",
    "governance/declaration.ts",
    "governance/explain.ts",
    "governance/answers.ts",
    "context/prompt.ts",
  ],
} satisfies Exercise;
