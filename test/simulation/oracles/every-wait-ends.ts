/** Guarantee 6. An action ends soon after its abort or its deadline, whatever hangs. */

/** A step, the wait for a start to be stored, and the wait for the result: 500 ms for each. */
const GRACE_MS = 1500;

export function* everyWaitEnds(facts, scenario) {
  const limits = facts.of("aborted").map(({ began, t }) => ({ began, t, what: "abort" }));
  const { deadlineMs } = scenario.settings ?? {};
  for (const began of deadlineMs ? facts.of("began") : []) {
    // A run may queue behind another, so its time counts from the first sign of it.
    const isSign = (fact) => began.prompt && (fact.event ?? fact).prompt === began.prompt;
    const sign = facts.of("briefed").find(isSign) ?? facts.of("run_started").find(isSign);
    if (sign) limits.push({ began, t: sign.t + deadlineMs, what: "deadline" });
  }
  for (const { began, t, what } of limits) {
    const endedAt = facts.endOf(began)?.t ?? facts.lifeEnd(began);
    if (endedAt > t + GRACE_MS) yield `The ${began.op} of ${began.t} ms outlasted its ${what}.`;
  }

  for (const start of facts.of("start")) {
    const isAborted = facts
      .before(start, "aborted")
      .some(
        ({ began }) => began.op === "call" && began.id === undefined && began.key === start.key,
      );
    const isApproved = facts
      .before(start, "answered")
      .some(({ name, question }) => name && question.key === start.key);
    const isFirst = facts.of("start").find(({ key }) => key === start.key) === start;
    if (start.wasAborted || (isAborted && isFirst && !isApproved))
      yield `${start.tool} started at ${start.t} ms, after its abort.`;
  }
  for (const ending of facts.of("call_finished")) {
    const start = facts.before(ending, "start").findLast(({ callId }) => callId === ending.callId);
    const knows = (kind) => facts.before(ending, kind).some((fact) => fact.start === start);
    if (start && !knows("end") && !knows("cut"))
      yield `The call of ${start.t} ms ended, and its tool was not told to stop.`;
  }

  // Tools, policies and the journal have timeouts. Only these may take as long as they like.
  const { steps, ask, brief, stop, model, tools = {} } = scenario;
  const previews = Object.values(tools).map(({ preview }) => preview);
  const untimed = [steps, ask, brief, stop, model, previews];
  const [quiet] = facts.of("quiet");
  for (const began of facts.before(quiet, "began").filter((each) => !facts.endOf(each))) {
    if (!/hang/.test(JSON.stringify(untimed)))
      yield `The ${began.op} of ${began.t} ms never ended.`;
  }
  if (facts.of("woundUp").length === 0) yield "A new process could not end what was left open.";
}
