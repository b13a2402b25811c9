import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/kernel/run-tool.ts",
  write: ["runTool"],
  test: "test/kernel/run-tool.test.ts",
  hints: [
    "Put the call of call.tool.run inside a try, and await it there: a rejected promise is only caught if it is awaited.",
    "A ToolFailure is an Error. If the result is an Error, throw it, and one catch serves both ways of failing.",
    'In the catch: a ToolFailure gives { status: "failed", code: error.code, output: error.message }. Anything else gives broke("exception", messageOf(error)).',
  ],
  introduces: [
    "kernel/tool.ts",
    "kernel/outcome.ts",
    "kernel/run-tool.ts",
    "kernel/emitter.ts",
    "tools/basic.ts",
    "tools/guards.ts",
  ],
} satisfies Exercise;
