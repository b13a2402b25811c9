import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/adapters/models/sse.ts",
  write: ["push", "#read"],
  test: "test/adapters/models/sse.test.ts",
  hints: [
    "In push, split on /\\r\\n|\\r|\\n/. The first piece continues #partial, and the last piece becomes the new #partial.",
    "If the last chunk ended in CR and this one begins with LF, that LF is no new line. An empty chunk must not make you forget that.",
    'In #read, a blank line gives the event, if there was any data line, and clears both fields. Any other line is "field: value", split at the first colon.',
  ],
  introduces: [
    "adapters/models/",
    "governance/context/",
    "governance/leaked-calls/",
    "platform/hash.ts",
    "platform/network.ts",
  ],
} satisfies Exercise;
