/** Two tools that touch nothing, to try the harness with. Lesson 1. */
import type { Tool } from "./tool.ts";

const HARMLESS = { risk: "L1", idempotent: true, timeoutMs: 1_000 } as const;

export const echo: Tool = {
  name: "echo",
  description: "Returns the text that it is given.",
  inputSchema: { type: "object", properties: { text: { type: "string" } }, required: ["text"] },
  ...HARMLESS,
  run: ({ text }) => text,
};

export const getTime: Tool = {
  name: "get_time",
  description: "Returns the local date and time, as YYYY-MM-DD HH:MM:SS.",
  inputSchema: { type: "object", properties: {} },
  ...HARMLESS,
  // Sweden writes dates in just this form.
  run: () => new Date().toLocaleString("sv"),
};
