/** A call is tried again only after it broke, after a pause, and no more often than its tool says. */
import { describe } from "../../simulation/facts.ts";

const DEFAULT_RETRIES = 2;

function addRetries({ tools }, { maybe, pick }) {
  for (const tool of Object.values(tools)) tool.retries = maybe(0.3, pick([0, 1]));
}

export const retry = {
  upheaval: addRetries,
  orderly: addRetries,
  oracles: { "Retries are bounded": retriesAreBounded },
};

function* retriesAreBounded(facts, { tools, steps }) {
  // A step may pass a call on twice, and a session that could not close recovers its calls.
  if (steps || facts.of("threw").length > 0) return;
  for (const start of facts.of("start")) {
    const { retries = DEFAULT_RETRIES, verify } = tools[start.tool];
    const earlier = facts.before(start, "start").filter(({ callId }) => callId === start.callId);
    const last = earlier.at(-1);
    if (!last) continue;
    if (earlier.length > retries) yield `${describe(start)} was tried once too often.`;
    if (last.t === start.t) yield `${describe(start)} was tried again without a pause.`;
    const ofLast = (kind) => facts.before(start, kind).find((each) => each.start === last);
    if (ofLast("end")?.broke === false && !ofLast("cut") && !verify)
      yield `${describe(start)} had not broken.`;
  }
}
