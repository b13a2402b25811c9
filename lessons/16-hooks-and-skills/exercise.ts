import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/extensions/hooks/step.ts",
  write: ["hookStep"],
  test: "test/extensions/hook-step.test.ts",
  hints: [
    "verdictIn(reply) gives a reply's verdict, or nothing. strictest(list) picks the winner among them.",
    "Do not act on an ask or an allow yourself. Pass it on, as next({ ...call, input, verdict }), and the chain will weigh it.",
    "The rewrites are the replies' updatedInput values that are objects. new Set(rewrites.map(canonical)).size says how many differ.",
  ],
  introduces: [
    "adapters/tools/guards.ts",
    "extensions/hooks/",
    "extensions/skills/",
    "platform/front-matter.ts",
  ],
} satisfies Exercise;
