import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/cli/commands/demo-shop.ts",
  write: ["refundTool"],
  test: "test/cli/demo-shop.test.ts",
  hints: [
    "Start from a copy of orderTool. Which risk level makes the default mode ask?",
    "A rule about the shape of one argument belongs in the schema: exclusiveMinimum. A rule that needs the order belongs in policy.",
    "The policy runs again when the approval comes. So compare with paid - refunded, and have run add to refunded.",
    "Check the owner before the balance. maxConcurrent: 1 makes a second refund wait, and be judged again.",
  ],
  introduces: ["cli/commands/demo-shop.ts"],
} satisfies Exercise;
