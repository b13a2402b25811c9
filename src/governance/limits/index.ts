/**
 * Protects what is behind a tool: from too many calls at once, and from too many in a time.
 * Lesson 8.
 */
import type { Part } from "../../kernel/part.ts";
import { COUNT, POSITIVE } from "../../schema/shapes.ts";
import { concurrencyLimit } from "./concurrency.ts";
import { rateLimit } from "./rate-limit.ts";
import { type SharedSlots, sharedSlots } from "./shared-slots.ts";

export type { SharedSlots };

const RATE = {
  type: "object",
  required: ["calls", "perMs"],
  properties: { calls: COUNT, perMs: POSITIVE },
};

export const limits: Part = {
  name: "limits",
  declares: { tool: { maxConcurrent: COUNT, rateLimit: RATE } },
  start({ options }) {
    const { journal } = options as { journal?: Partial<SharedSlots> };
    if (!journal?.takeSlot) return { attempt: concurrencyLimit(), limit: rateLimit() };
    const { step, limit } = sharedSlots(journal as SharedSlots);
    return { attempt: [concurrencyLimit(), step], limit: [limit, rateLimit()] };
  },
};
