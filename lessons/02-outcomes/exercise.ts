import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/kernel/call/run-tool.ts",
  write: ["outcomeOf"],
  test: "test/kernel/call/run-tool.test.ts",
  hints: [
    "Call tool.run(input, context) inside a try, and await it there. A rejected promise is only caught if it is awaited.",
    "A ToolFailure is an Error. If the result is an Error, throw it, and one catch serves both ways of failing. Otherwise return succeeded(tool.name, result).",
    'In the catch: a ToolFailure gives { status: "failed", code: error.code, output: error.message }. Anything else gives broke("exception", messageOf(error)).',
  ],
  introduces: [
    "governance/standard-schema/define-tool.ts",
    "kernel/basic-tools.ts",
    "kernel/call/call.ts",
    "kernel/call/run-tool.ts",
    "kernel/call/timeout.ts",
    "kernel/clock.ts",
    "kernel/emitter.ts",
    "kernel/outcome.ts",
    "kernel/record/messages.ts",
    "kernel/tool.ts",
    "schema/values.ts",
    "schema/words.ts",
  ],
} satisfies Exercise;
