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
    "kernel/tool.ts",
    "kernel/outcome.ts",
    "kernel/call/run-tool.ts",
    "kernel/emitter.ts",
    "kernel/clock.ts",
    "adapters/tools/basic.ts",
    "adapters/tools/guards.ts",
  ],
} satisfies Exercise;
