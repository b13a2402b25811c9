/** A model that sends one call for ever must be stopped. */

const STOP_AT = 6;

export const repetition = {
  orderly(scenario, { maybe }) {
    scenario.isStuck = maybe(0.02, true);
  },
  oracles: { "A stuck run ends": stuckRunEnds },
};

function* stuckRunEnds(facts, { isStuck }) {
  for (const request of isStuck ? facts.of("request") : []) {
    const earlier = facts
      .before(request, "request")
      .filter(({ prompt }) => prompt === request.prompt);
    if (request.prompt && earlier.length > STOP_AT)
      yield `A stuck model was asked again at ${request.t} ms.`;
  }
}
