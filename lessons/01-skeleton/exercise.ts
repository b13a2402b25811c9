import type { Exercise } from "../course/lessons.ts";

export default {
  file: "lessons/01-skeleton/main.ts",
  write: [],
  add: {
    before: "function call(",
    code: 'registry.register({\n  name: "shout",\n  description: "Returns the text in capitals.",\n  inputSchema: { type: "object", properties: { text: { type: "string" } } },\n  run: (input) => String(input.text).toUpperCase(),\n});',
  },
  test: "test/lessons/first-tool.check.ts",
  hints: [
    'Copy the block that registers echo, and change the name to "shout".',
    "input.text could be anything so far, so make it a string first: String(input.text).toUpperCase().",
  ],
  introduces: ["kernel/input.ts", "kernel/registry.ts"],
} satisfies Exercise;
