/**
 * Guarantee 1. At each start, the rules are worked out again from the scenario and from what the
 * policy and the steps last said. Nothing may deny, and each question must have had its yes.
 */
import { describe } from "../facts.ts";
import { verdictsOn } from "./verdicts.ts";

export function* judgedLast(facts, scenario) {
  for (const start of facts.of("start")) {
    const spec = scenario.tools[start.tool];
    const isSame = ({ tool, key }) => tool === start.tool && key === start.key;
    const policy = facts.before(start, "policy").findLast(isSame);
    if (spec.policy) {
      const wait = policy ? waitAfter(policy, start, spec, facts) : "it was proposed";
      if (wait) yield `${describe(start)} started, and its policy was not asked after ${wait}.`;
    }
    for (const [step, verdict] of verdictsOn(start, policy, facts, scenario)) {
      if (verdict === undefined || verdict === "allow") continue;
      if (verdict === "ask" && isAnswered(step, start, facts, spec)) continue;
      yield `${describe(start)} started, though the verdict of ${step} was "${verdict}".`;
    }
  }
}

/** Names a wait that ended after the policy was last asked. */
function waitAfter(policy, start, { maxConcurrent = Infinity }, facts) {
  const since = (kind) => facts.before(start, kind).filter(({ index }) => index > policy.index);
  const isYes = ({ question, approved }) => approved && question.callId === start.callId;
  // A second yes, given while the call is already on its way, ends no wait.
  const yeses = facts.before(start, "answered").filter(isYes);
  const firstYes = yeses.find(({ question }) => question.amount === start.amount);
  if (firstYes?.index > policy.index) return "a person's answer";
  if (since("start").some(({ callId }) => callId === start.callId)) return "the last attempt";
  const moments = [policy, ...since("end").map(({ index }) => ({ ...policy, index }))];
  const wasFull = moments.some((moment) => facts.running(moment).length >= maxConcurrent);
  return wasFull ? "it had queued" : undefined;
}

function isAnswered(step, start, facts, { sends }) {
  return facts.of("answered").some(({ index, approved, standing, changed, question }) => {
    if (index > start.index || !approved || question.tool !== start.tool) return false;
    // A person who wrote the input leaves its defaults to the schema.
    const isSame = question.amount === start.amount && (changed || question.tag === start.tag);
    if (question.callId === start.callId && isSame) return true;
    if (step === "flow" && sends === "to" && question.to !== start.to) return false;
    return standing && question.step === step && question.session === start.session;
  });
}
