/** Protects what is behind a tool: from too many calls at once, and from too many in a time. */
import type { Part } from "../../kernel/part.ts";
import { COUNT, POSITIVE } from "../../schema/shapes.ts";
import { concurrencyLimit } from "./concurrency.ts";
import { rateLimit } from "./rate-limit.ts";

const RATE = {
  type: "object",
  required: ["calls", "perMs"],
  properties: { calls: COUNT, perMs: POSITIVE },
};

export const limits: Part = {
  name: "limits",
  declares: { tool: { maxConcurrent: COUNT, rateLimit: RATE } },
  start: () => ({ attempt: concurrencyLimit(), limit: rateLimit() }),
};
