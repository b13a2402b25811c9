import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/knowledge/assembly.ts",
  write: ["rank"],
  test: "test/knowledge/assembly.test.ts",
  hints: [
    "First weigh, then sort, and only then work out the floor: it is a share of the best weighted score.",
    "filter keeps the order, so two filters of the sorted list give the MUST rules and the rest, each still best first.",
  ],
  introduces: [
    "knowledge/knowledge.ts",
    "knowledge/assembly.ts",
    "knowledge/bm25.ts",
    "knowledge/terms.ts",
    "knowledge/citations.ts",
    "knowledge/library.ts",
    "knowledge/passages.ts",
    "knowledge/versions.ts",
  ],
} satisfies Exercise;
