import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/extensions/agents/delegate.ts",
  write: ["runAgent"],
  test: "test/extensions/delegate.test.ts",
  hints: [
    "harness.session(name, { parent, role }) opens the sub-agent. The parent is context.agent, or if that is not set, context.session.",
    "The name must be new each time, so put context.callId in it. Record its depth in depths before you run it, since it may delegate too.",
    "Use try and finally: however the run ends, delete the depth and close the session.",
  ],
  introduces: ["extensions/agents/delegate.ts"],
} satisfies Exercise;
