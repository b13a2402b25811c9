import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/extensions/knowledge/assembly.ts",
  write: ["rank"],
  test: "test/extensions/knowledge/assembly.test.ts",
  hints: [
    "First weigh, then sort, and only then work out the floor: it is a share of the best weighted score.",
    "filter keeps the order, so two filters of the sorted list give the MUST rules and the rest, each still best first.",
  ],
  introduces: ["extensions/knowledge/", "platform/once.ts"],
} satisfies Exercise;
