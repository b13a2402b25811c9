import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/governance/flow/link.ts",
  write: ["flowLink"],
  test: "test/governance/flow/flow-link.test.ts",
  hints: [
    'Return { name: "flow", answer(call) { … } }. The answer is an ask or undefined. An allow would waive the question of the mode.',
    "There is nothing to ask if untrustedSource(call.session, sets, toolNamed) is undefined, or if the call is not isWatched(call, riskOfCall(call)).",
    "The patterns are the destinations of every set. Keep those of destinationsOf(call) that are not isVouchedFor(each, call.session, patterns). Ask if any is left, or if there were none at all.",
  ],
  introduces: ["adapters/tools/command.ts", "platform/sandbox"],
} satisfies Exercise;
