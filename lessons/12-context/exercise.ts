import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/governance/context/compaction.ts",
  write: ["recentStart"],
  test: "test/governance/context/compaction.test.ts",
  hints: [
    "Walk backwards from the last message to index 1, adding up messageTokens. Index 0 is the task, and always counts as old.",
    'A message whose role is "results" adds to the size, but is never a place to begin.',
    "Stop at the first place where the size is over the limit, unless you have no place yet.",
  ],
  introduces: ["governance/secrets/", "governance/side-question.ts"],
} satisfies Exercise;
