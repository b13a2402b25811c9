/** A result is good only if its tool's own check has passed. */

export const results = {
  upheaval({ tools }, { chance }) {
    for (const tool of Object.values(tools)) {
      // No simulated tool returns a number.
      if (chance(0.05)) Object.assign(tool, { outputSchema: { type: "number" }, verify: [{}] });
    }
  },
  orderly({ tools }, { maybe }) {
    for (const tool of Object.values(tools)) tool.verify = maybe(0.08, [{ does: "object" }]);
  },
  oracles: { "Results are checked": resultsAreChecked },
};

function* resultsAreChecked(facts, { tools }) {
  for (const ending of facts.of("call_finished")) {
    const { tool, status, callId, output } = ending.event;
    if (status !== "ok" || !tools[tool].verify || output.includes("stood in")) continue;
    if (tools[tool].outputSchema) yield `${tool} was called ok, and its result does not fit.`;
    const { key } =
      facts.before(ending, "start").findLast((start) => start.callId === callId) ?? {};
    const hasPassed = facts
      .before(ending, "verify")
      .some((check) => check.key === key && check.passes);
    if (!hasPassed) yield `${tool} was called ok at ${ending.t} ms, and its check had not passed.`;
  }
}
