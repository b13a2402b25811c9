/**
 * Guarantee 2. Callers, people, steps and tools all scribble on the inputs that they are given.
 * Nobody else may see that, and a tool must get the input that its policy was last shown.
 */
import { INVISIBLE, TAINT } from "../acts.ts";
import { describe } from "../facts.ts";

const READERS = ["policy", "access", "preview", "asked", "keyed", "start", "verify"];

export function* judgedIsRun(facts, { steps = [], tools }) {
  for (const { event, t } of facts.of("approval_requested")) {
    const { tool, input, preview } = event;
    const isShown = tools[tool].preview || preview.includes(`"amount": ${input.order.amount}\n`);
    if (!isShown || preview.includes(INVISIBLE)) yield `The question of ${t} ms hid some input.`;
  }
  for (const fact of READERS.flatMap((kind) => facts.of(kind))) {
    if (fact.amount >= TAINT) yield `"${fact.kind}" of ${describe(fact)} got a mutated input.`;
  }
  for (const start of facts.of("start")) {
    const { tool, key, callId, amount } = start;
    const isLastStep = (fact) => fact.callId === callId && fact.step === `step${steps.length - 1}`;
    const passed = facts.before(start, "passed").findLast(isLastStep);
    if (steps.length > 0 && !passed) yield `${describe(start)} started without passing the steps.`;
    const given = passed ? heeded(passed, facts) : givenTo(start, facts);
    const judged = facts.before(start, "policy").findLast((f) => f.tool === tool && f.key === key);
    for (const fact of [given, judged]) {
      if (!fact || fact.amount === amount) continue;
      yield `${describe(start)} got ${amount}, but "${fact.kind}" had ${fact.amount}.`;
    }
    if (judged && judged.tag !== start.tag) yield `${describe(start)} got a default not judged.`;
  }
}

/** A fallback gets the input of the call that it serves, whatever a step makes of it. */
function heeded(passed, facts) {
  const proposal = facts.of("call_proposed").find(({ callId }) => callId === passed.callId);
  if (proposal?.event.by !== "fallback") return passed;
  return { kind: "call_proposed", amount: JSON.parse(proposal.event.arguments).order.amount };
}

/** The input as proposed, or as a person changed it. A change that is not yet safe may be lost. */
function givenTo({ key, amount, index, safe }, facts) {
  const changes = facts
    .of("answered")
    .filter((fact) => fact.changed && fact.question.key === key && fact.index < index)
    .map(({ changed }) => ({ kind: "answered", amount: changed }));
  const isChanged = safe.some(
    ({ type, input }) => type === "approval_answered" && input?.key === key,
  );
  const proposed = facts.of("proposed").find((fact) => fact.key === key);
  return changes.find((change) => change.amount === amount) ?? (isChanged ? changes[0] : proposed);
}
