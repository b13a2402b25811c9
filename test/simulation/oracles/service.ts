/** What the manual promises to a service: calls that go on waiting, stable defaults, and stops. */

export function* service(facts, scenario) {
  yield* keptWaiting(facts);
  if (!scenario.steps) yield* stableDefaults(facts);
  for (const request of scenario.stop ? facts.of("request") : []) {
    const last = facts.before(request, "stop").findLast(({ prompt }) => prompt === request.prompt);
    if (request.prompt && !last?.letsOn) yield `A request at ${request.t} ms got past the stop.`;
  }
}

function* keptWaiting(facts) {
  for (const { began, result } of facts.of("told")) {
    const isSpent = ["rate_limited", "unavailable"].includes(result?.code);
    if (began.keepWaiting && isSpent)
      yield `An approval was spent on a call that was ${result.code}.`;
  }
  for (const ending of facts.of("call_finished")) {
    const { callId, session, agent, output } = ending.event;
    const waited = facts.before(ending, "approval_requested").some((f) => f.callId === callId);
    if (agent || !waited || !output.includes("a new prompt came first")) continue;
    const isNext = ({ index, life, event }) =>
      index > ending.index && life === ending.life && event.session === session && !event.agent;
    const prompt = facts.of("run_started").find(isNext)?.event.prompt;
    const began = prompt && facts.of("began").find((fact) => fact.prompt === prompt);
    if (began?.keepWaiting) yield `A run with keepWaiting closed the call ${callId}.`;
  }
  for (const request of facts.of("request").filter(({ prompt }) => prompt)) {
    const { name } = facts.of("began").find(({ prompt }) => prompt === request.prompt);
    const own = (kind) =>
      facts.before(request, kind).filter(({ event }) => event.session === name && !event.agent);
    if (own("compacted").length > 0 || facts.before(request, "threw").length > 0) continue;
    const ended = own("call_finished").map(({ callId }) => callId);
    const due = own("call_set_aside").filter(({ callId }) => ended.includes(callId));
    const notes = request.messages.filter(({ text }) => /was waiting has ended/.test(text));
    if (notes.length < due.length) yield "A model was not told how a waiting call ended.";
  }
}

/** Unless a step or a person changes the input, a call keeps the default that it first got. */
function* stableDefaults(facts) {
  for (const question of facts.of("approval_requested")) {
    const isOurs = ({ callId }) => callId === question.callId;
    if (facts.of("answered").some((fact) => fact.changed && isOurs(fact.question))) continue;
    const earlier = facts.before(question, "approval_requested").find(isOurs);
    if (!earlier || facts.before(question, "threw").length > 0) continue;
    if (earlier.event.input.tag !== question.event.input.tag) {
      yield `The call ${question.callId} was asked about again with another default.`;
    }
  }
}
