/** The words of the pipeline's panel. The names of steps and links are code, and stay as they are. */

export const pipeline = {
  again: (step: string): string => `${step}, again`,
  tool: "the tool",
  silent: (links: readonly string[]): string => `No opinion: ${links.join(", ")}`,
  marks: { passed: "passed", skipped: "skipped", asked: "asked", stopped: "stopped", ran: "ran" },
  verdicts: { allow: "allow", ask: "ask", deny: "deny", none: "no opinion" },
  breakers: { off: "off", closed: "closed", open: "open", "half-open": "half-open" },
};

export const purposes: Readonly<Record<string, string>> = {
  report: "records the call",
  waiting: "lets a call wait for a person",
  contain: "hides secrets in results",
  repetition: "notices repeated calls",
  undo: "tells the model what was undone",
  secrets: "notes which secrets were hidden",
  markers: "checks for a hidden secret's marker",
  gate: "checks name and arguments",
  parseInput: "runs a schema's own check",
  approval: "puts questions to a person",
  judge: "asks each link",
  fallback: "tries another tool",
  retry: "tries again, if that is safe",
  queue: "queues calls",
  breaker: "rests a broken tool",
  rate: "limits how often",
  writeAhead: "stores the start first",
  noteFlow: "notes untrusted text",
  results: "checks the result",
  parseResult: "applies a schema to the result",
  flow: "follows untrusted text",
  tool_policy: "applies your rule",
  mode: "asks about risky tools",
};
