import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/kernel/suggest.ts",
  write: ["editDistance"],
  test: "test/kernel/suggest.test.ts",
  hints: [
    "Fill a table in which cell [i][j] is the distance between the first i letters of a and the first j of b. Row 0 and column 0 count up from 0.",
    "A cell is the least of: the cell above + 1, the cell to the left + 1, and the diagonal + 1 (or + 0 if the two letters are the same).",
    "If a[i-1] is b[j-2] and a[i-2] is b[j-1], there is a fourth choice: cell [i-2][j-2] + 1.",
  ],
  introduces: [
    "governance/errors.ts",
    "governance/repair/",
    "kernel/advice.ts",
    "kernel/call/gate.ts",
    "kernel/suggest.ts",
  ],
} satisfies Exercise;
