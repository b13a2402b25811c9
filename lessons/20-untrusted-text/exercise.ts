import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/governance/flow/link.ts",
  write: ["answer"],
  test: "test/governance/flow/flow-link.test.ts",
  hints: [
    "The answer is an ask or undefined. An allow would waive the question of the mode.",
    "The sets of rules are rulesOf(call.kernel, call.under). There is nothing to ask if untrustedSource(call.kernel, call.session, sets) is undefined, or if the call is not isWatched(call, accessOf(call.kernel, call)).",
    "The patterns are the destinations of every set. Keep those of destinationsOf(call.kernel, call) that are not isVouchedFor(each, call.session, patterns). Ask if any is left, or if there were none at all.",
  ],
  introduces: [
    "adapters/tools/checkpoints/",
    "adapters/tools/command-run.ts",
    "adapters/tools/command.ts",
    "adapters/tools/ends.ts",
    "adapters/tools/ignores.ts",
    "platform/git.ts",
    "platform/opened-folders.ts",
    "platform/programs.ts",
    "platform/sandbox",
    "platform/tracked.ts",
  ],
} satisfies Exercise;
