/** A budget ends a run before the request that would overspend it, sub-agents included. */

export const context = {
  orderly({ settings }, { maybe, pick }) {
    settings.tokenBudget = maybe(0.1, pick([300, 700]));
  },
  oracles: { "The budget holds": budgetHolds },
};

function* budgetHolds(facts, { settings }) {
  const spent = { main: 0, other: 0 };
  for (const { event } of settings?.tokenBudget ? facts.of("turn_finished") : []) {
    const { session, usage } = event;
    spent[session] += usage.input;
    if (spent[session] > settings.tokenBudget)
      yield `${session} was sent ${spent[session]} tokens, over its budget.`;
    spent[session] += usage.output;
  }
}
