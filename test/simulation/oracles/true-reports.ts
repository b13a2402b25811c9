/** Smaller promises of the manual, which the same facts can check: what is reported is what was. */
import { isEvent } from "../facts.ts";

export function* trueReports(facts, scenario) {
  for (const { began, error } of facts.of("threw")) {
    const isJournals = began.op === "close" && facts.of("fault").length > 0;
    if (isJournals || /is closed|session is locked|cannot open/.test(error.message)) continue;
    yield `The ${began.op} of ${began.t} ms threw: ${error.message}`;
  }
  for (const { error } of facts.of("unhandled")) yield `A rejection was left unhandled: ${error}`;
  const mayBreak = /throw|overflow|refuse/.test(
    JSON.stringify([scenario.model, scenario.brief, scenario.stop]),
  );
  for (const { began, result } of mayBreak ? [] : facts.of("told")) {
    // The output schema is not for a sub-agent, so its answer does count as a leaked call.
    if (scenario.typed && began.name !== began.root) continue;
    if (result?.reason === "model_error") yield `A sound model was blamed: ${result.detail}`;
  }
  for (const ending of facts.of("call_finished")) yield* ofEnding(ending, facts);
}

function* ofEnding(ending, facts) {
  const { callId, tool, status, code, durationMs, undo } = ending.event;
  const own = (kind) => facts.before(ending, kind).filter((fact) => fact.callId === callId);
  const [start] = own("start");
  const isReopened = facts.before(ending, "threw").some(({ began }) => began.op === "close");
  if (status === "refused" && start && !isReopened) yield `${tool} ran, and was called ${code}.`;
  const inner = facts
    .ever(ending, "call_proposed")
    .filter(({ event }) => event.parent === callId && event.by === "fallback");
  const isOurs = (fact) => [ending, ...inner].some((each) => each.callId === fact.callId);
  const claimsRun = status === "ok" || (status === "error" && code !== "outcome_unknown");
  if (claimsRun && !facts.before(ending, "start").some(isOurs)) {
    yield `${tool} never ran, and was called ${code ?? status}.`;
  }
  const hasSucceeded = facts.before(ending, "end").some((end) => end.isOk && isOurs(end.start));
  if (status === "ok" && !hasSucceeded) yield `${tool} did not succeed, and was called ok.`;
  const isRecovered = facts
    .ever(ending, "start")
    .some(
      (each) =>
        each.life !== ending.life &&
        isOurs(each) &&
        each.safe.some(isEvent("call_started", each.callId)),
    );
  if (status === "refused" && isRecovered)
    yield `${tool} ran before a crash, and was called ${code}.`;
  const declared = facts.of("undoable").find((fact) => fact.callId === callId);
  const wasSafe = declared?.index < ending.index && facts.before(declared, "fault").length === 0;
  if (wasSafe && status === "error" && !undo) yield `${tool} ended as ${code} and lost its undo.`;

  const [proposal] = own("call_proposed");
  const answers = facts.before(ending, "answered");
  const waits = own("asked").map(
    (asked) => (answers.find(({ question }) => question === asked) ?? ending).t - asked.t,
  );
  const most = proposal ? waits.reduce((left, ms) => left - ms, ending.t - proposal.t) : Infinity;
  if (durationMs < 0 || durationMs > most) {
    yield `${tool} is said to have taken ${durationMs} ms. Without people it took ${most} ms.`;
  }
}
