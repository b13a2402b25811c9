import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/cli/evals/statistics.ts",
  write: ["difference"],
  test: "test/cli/evals/statistics.test.ts",
  hints: [
    "Pair the two lists by index, and count three kinds: both passed, only ours did (won), only the baseline did (lost).",
    "Keep the interval's ends between -1 and 1. The gain itself is not padded: (won - lost) / tasks.",
  ],
  introduces: ["cli/commands/eval-table.ts", "cli/evals/", "cli/terminal/style.ts"],
} satisfies Exercise;
