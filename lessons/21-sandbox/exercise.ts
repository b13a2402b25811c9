import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/governance/sandbox/index.ts",
  write: ["onLeaving"],
  test: "test/governance/sandbox/sandbox-link.test.ts",
  hints: [
    "There is no opinion if accessOf(call.kernel, call) has no sandbox, or if sandbox.confined is true.",
    "Do not compare the text of the line. sandbox.unconfined is a list of patterns, which may be missing. parseCommandPattern reads one.",
    "isPreApproved(call, patterns) says whether the patterns cover every program of the line. If so, allow. If not, ask.",
  ],
  introduces: ["governance/sandbox/"],
  needsSandbox: true,
} satisfies Exercise;
