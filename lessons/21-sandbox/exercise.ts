import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/governance/sandbox/link.ts",
  write: ["sandboxLink"],
  test: "test/governance/sandbox/sandbox-link.test.ts",
  hints: [
    'Return { name: "sandbox", answer(call) { … } }. There is no opinion if footprintOf(call) has no sandbox, or if sandbox.confined is true.',
    "Do not compare the text of the line. sandbox.unconfined is a list of patterns, which may be missing. parseCommandPattern reads one.",
    "isPreApproved(footprint, patterns) says whether the patterns cover every program of the line. If so, allow. If not, ask.",
  ],
  introduces: [],
  needsSandbox: true,
} satisfies Exercise;
