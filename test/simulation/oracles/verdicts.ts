/** The permission chain as the manual describes it, put together from each part's `link`. */
import { lineageOf, settingsIn } from "../cast.ts";
import { hooksOf } from "../parts.ts";

const LINKS = hooksOf("link");

export function* rightVerdicts(facts, scenario) {
  if (!scenario.isOrderly) return;
  for (const fact of facts.of("call_judged")) {
    const { callId, tool, session, agent, verdict } = fact.event;
    const own = (kind) => facts.before(fact, kind).filter((each) => each.callId === callId);
    // The policy is asked once under each parent, and may not say the same each time.
    const asked = own("policy").filter(
      ({ index }) => index > (own("call_judged").at(-1)?.index ?? -1),
    );
    const policy = asked.find((each) => each.verdict === "deny") ?? asked.at(-1);
    const said = verdictsOn({ ...fact, tool, session, agent }, policy, facts, scenario);
    const given = said.map(([, each]) =>
      ["allow", "ask", undefined].includes(each) ? each : "deny",
    );
    const due = ["deny", "ask"].find((each) => given.includes(each)) ?? "allow";
    if (verdict !== due) yield `${tool} got "${verdict}" at ${fact.t} ms, and "${due}" was due.`;
  }
}

/** Pairs of a link's name and its verdict. A sub-agent's call is heard under each parent too. */
export function verdictsOn(call, policy, facts, scenario) {
  const passes = facts.before(call, "passed").filter(({ callId }) => callId === call.callId);
  const steps = Object.fromEntries(passes.map(({ step, verdict }) => [step, verdict]));
  const settings = settingsIn(scenario, call.life);
  const spec = { ...scenario.tools[call.tool], risk: scenario.tools[call.tool].risk ?? "L3" };
  const ruleName = spec.undoFor ?? call.tool;
  return lineageOf(call.agent ?? call.session).flatMap((under) => {
    const said = { ...steps, tool_policy: policy?.verdict };
    const hearing = { call, spec, ruleName, under, settings, said, facts, scenario };
    for (const link of LINKS) Object.assign(said, link(hearing));
    return Object.entries(said);
  });
}
