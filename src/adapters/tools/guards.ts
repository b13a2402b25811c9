/** The protections that Bridle's own tools share. A tool overrides those that do not suit it. */

/** For a tool that changes nothing and returns text. */
export const READING = {
  risk: "L1",
  idempotent: true,
  timeoutMs: 10_000,
  maxConcurrent: 4,
  outputSchema: { type: "string" },
} as const;

/** For a tool that changes something that can be put right, one call at a time. */
export const CHANGING = { ...READING, risk: "L2", idempotent: false, maxConcurrent: 1 } as const;
