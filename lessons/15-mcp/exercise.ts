import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/extensions/mcp/tools.ts",
  write: ["riskFrom", "outputOf"],
  test: "test/extensions/mcp-tools.test.ts",
  hints: [
    "Compare each hint with === true or === false. Then a hint that is absent falls through to L3 by itself.",
    "items(content) gives the list, or an empty one. An embedded resource keeps its text and uri one level down: spread fields(item.resource) over the item.",
    "Add JSON.stringify(structuredContent) as a last line, unless it is undefined or some line repeats(line, structuredContent).",
  ],
  introduces: [
    "adapters/tools/diff.ts",
    "extensions/host.ts",
    "extensions/mcp/",
    "platform/bounded.ts",
    "platform/env-files.ts",
    "platform/environment.ts",
    "platform/json-file.ts",
    "platform/pipe.ts",
    "platform/processes.ts",
  ],
} satisfies Exercise;
