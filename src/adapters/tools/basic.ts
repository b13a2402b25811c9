/** Two tools that touch nothing, to try the harness with. */

import { defineTool } from "../../kernel/tool.ts";
import { READING } from "./guards.ts";

const HARMLESS = { ...READING, timeoutMs: 1_000, maxConcurrent: 16, access: () => ({}) };

export const echo = defineTool({
  name: "echo",
  description: "Returns the text that it is given.",
  inputSchema: { type: "object", properties: { text: { type: "string" } }, required: ["text"] },
  ...HARMLESS,
  run: ({ text }) => text,
});

export const getTime = defineTool({
  name: "get_time",
  description: "Returns the local date and time, as YYYY-MM-DD HH:MM:SS.",
  inputSchema: { type: "object", properties: {} },
  ...HARMLESS,
  run() {
    const now = new Date();
    const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000);
    return local.toISOString().slice(0, 19).replace("T", " ");
  },
});
