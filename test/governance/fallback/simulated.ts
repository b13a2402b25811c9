/** A fallback serves a call that is down and still allowed. It takes one hop, and never asks. */

export const fallback = {
  orderly({ tools }, { chance, pick, tools: names }) {
    if (names.length < 2 || !chance(0.35)) return;
    for (const name of names) tools[name].fallback = pick(names.filter((other) => other !== name));
    if (!chance(0.6)) return;
    Object.assign(tools.a, { idempotent: true, runs: [{ does: "throw" }] });
    // The call is allowed at first, denied at a retry, and allowed again after that.
    if (chance(0.3)) tools.a.policy = ["abstain", "deny", "abstain"].map((does) => ({ does }));
    if (chance(0.3)) tools[tools.a.fallback].runs = [{ does: "crash" }, { does: "succeed" }];
  },
  oracles: { "A fallback has no more rights": noMoreRights },
};

function* noMoreRights(facts, { tools }) {
  for (const fact of facts.of("call_proposed").filter(({ event }) => event.by === "fallback")) {
    const { parent, tool } = fact.event;
    const what = `The fallback ${tool} at ${fact.t} ms`;
    const last = (kind) =>
      facts.before(fact, kind).findLast((each) => (each.start ?? each).callId === parent);
    const judged = last("call_judged");
    if (judged?.event.verdict === "deny") yield `${what} served a call that was denied.`;
    if (facts.proposalOf(parent)?.by === "fallback") yield `${what} served another fallback.`;
    if (facts.of("approval_requested").some(({ callId }) => callId === fact.callId))
      yield `${what} asked for approval.`;
    const [start, policy] = [last("start"), last("policy")];
    if (policy && start?.index > policy.index)
      yield `${what} served a call that was not judged again.`;
    const end = last("end");
    const isSound =
      end?.broke === false && end.start === start && !last("cut") && start.index > judged?.index;
    if (isSound && !tools[start.tool].verify) yield `${what} served a call that had not broken.`;
  }
}
