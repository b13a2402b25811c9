/** Steps that misbehave, and extensions that do not close cleanly. */
import { ODD_STEPS } from "../../simulation/steps.ts";

export const extensions = {
  upheaval(scenario, { chance, list, pick, acts }) {
    if (chance(0.3))
      scenario.steps = list(2, () => acts(ODD_STEPS, ["pass", pick(Object.keys(ODD_STEPS))]));
    if (chance(0.1)) {
      scenario.closes = [pick(["throw", "reject"]), pick(["throw", "reject", "close"])];
      scenario.schedule.push({ wait: 1000, op: "restart" });
    }
  },
  orderly(scenario, { maybe, list, pick }) {
    const does = () => pick(["pass", "ask", "ask", "allow", "raise", "twiceInTurn"]);
    scenario.steps = maybe(
      0.25,
      list(2, () => list(2, () => ({ does: does() }))),
    );
  },
  oracles: { "Every extension is closed": allAreClosed },
};

function* allAreClosed(facts, { closes = [] }) {
  for (const fact of facts.of("shutDown")) {
    const { length } = facts.before(fact, "extensionClosed");
    if (length < closes.length) yield `Only ${length} of ${closes.length} extensions were closed.`;
  }
}
