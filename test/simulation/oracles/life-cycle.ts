/** What may follow what in a call's life, in the journal and across crashes, and who may move it. */
import { SESSIONS } from "../cast.ts";
import { describe, distinct } from "../facts.ts";

export function* lifeCycle(facts, scenario) {
  for (const { safe } of facts.of("settled")) {
    const byCall = new Map();
    for (const event of distinct(safe).filter(
      ({ callId, type }) => callId && type !== "undo_skipped",
    )) {
      const earlier = byCall.get(event.callId) ?? [];
      yield* ofMove(earlier, event, scenario);
      byCall.set(event.callId, [...earlier, event]);
    }
  }
  for (const start of facts.of("start")) {
    const proposal = facts.proposalOf(start.callId);
    if (proposal && proposal.agent !== start.agent) {
      yield `${describe(start)} was proposed by ${proposal.agent}, and ran as ${start.agent}.`;
    }
  }
  for (const { name, question } of facts.of("answered").filter(({ name }) => name)) {
    const { agent, session } = facts.proposalOf(question.callId) ?? { session: name };
    if (name !== (agent ?? session)) yield `${name} was offered a call of ${agent} to decide.`;
  }
  for (const { event } of scenario.ask ? [] : facts.of("approval_requested")) {
    const isUnattended = event.agent && SESSIONS[event.agent]?.unattended !== false;
    if (isUnattended) yield `A call waits in ${event.agent}, where nobody can be asked.`;
  }
  yield* inClosedSubAgents(facts);
}

function* ofMove(earlier, { type, callId, code, status, agent }, { steps }) {
  const last = (...types) => earlier.findLast((event) => types.includes(event.type));
  const isEnding = type === "call_finished";
  if (last("call_finished")) yield `${type} came after the end of the call ${callId}.`;
  if (last("approval_answered")?.approved === false) {
    const isJudged = /^(call_judged|call_started|call_postponed|approval_)/.test(type);
    if (isJudged) yield `${type} came after the call ${callId} was rejected.`;
    const mayDiffer = steps || last("call_started");
    if (isEnding && code !== "rejected" && !mayDiffer) yield `A rejected call ended as ${code}.`;
  }
  const isPostponed = last("call_postponed", "approval_answered")?.type === "call_postponed";
  if (isPostponed && ["call_judged", "call_started"].includes(type)) {
    yield `The call ${callId} was postponed, and went on without a new yes.`;
  }
  if (earlier.length > 0 && agent !== earlier[0].agent && !isEnding) {
    yield `The call ${callId} of ${earlier[0].agent} was taken up by another session.`;
  }
  if (isEnding && status === "waiting") yield `The call ${callId} ended as waiting.`;
}

function* inClosedSubAgents(facts) {
  for (const told of facts.of("told")) {
    const { began, result } = told;
    const asked = facts.ever(told, "approval_requested");
    const isAsked = asked.some(({ callId }) => callId === result?.callId);
    if (result?.status === "waiting" && !isAsked && !facts.of("fault").length) {
      yield `The ${began.op} of ${began.t} ms waits, and nobody was asked.`;
    }
    if (began.op !== "close" || began.name === began.root) continue;
    const ended = facts.before(told, "call_finished").map(({ callId }) => callId);
    for (const { event, callId } of facts.before(began, "approval_requested")) {
      const isOurs =
        event.agent === began.name &&
        facts
          .before(began, "began")
          .every((each) => each.name !== began.name || each.handle === began.handle);
      if (isOurs && !ended.includes(callId)) yield `The call ${callId} outlasted its sub-agent.`;
    }
  }
}
