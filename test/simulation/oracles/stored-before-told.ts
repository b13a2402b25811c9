/**
 * Guarantee 7. Each result is compared with what would have survived a power cut at the moment when
 * its caller got it. Only a result that says `unstored` may be missing, and it may not say "waiting".
 */
import { isDeepStrictEqual } from "node:util";
import { distinct, isEvent } from "../facts.ts";

export function* storedBeforeTold(facts) {
  for (const told of facts.of("told")) {
    const { began, result } = told;
    if (!result) continue;
    const what = `The ${began.op} of ${began.t} ms`;
    if (result.unstored === undefined) {
      const missing = missingOfCall(told, facts) ?? missingOfRun(told, facts);
      if (missing) yield `${what} told of ${missing} that was not safely stored.`;
    } else if (facts.before(told, "fault").length === 0 && !wasHurried(told, facts)) {
      yield `${what} was not stored, though the journal worked: ${result.unstored}`;
    } else if (result.status === "waiting" || result.reason === "awaiting_approval") {
      const questions = facts.before(told, "approval_requested");
      const isSafe = ({ callId }) => told.safe.some(isEvent("approval_requested", callId));
      const isOurs = ({ callId }) => result.status !== "waiting" || callId === result.callId;
      if (!questions.some((each) => isOurs(each) && isSafe(each)) && questions.some(isOurs)) {
        yield `${what} waits on a question that was not stored.`;
      }
    }
  }
  for (const { usage, safe } of facts.of("reopened")) {
    const turns = distinct(safe).filter(({ type }) => type === "turn_finished").length;
    if (usage.turns !== turns) yield `${turns} stored turns were counted as ${usage.turns}.`;
  }
  for (const { safe } of facts.of("settled")) {
    const firstOf = (event) => safe.find(({ seq }) => seq === event.seq);
    const differs = (event) =>
      event !== firstOf(event) && !isDeepStrictEqual(event, firstOf(event));
    if (safe.some(differs)) yield "Two different events were stored with one seq.";
  }
}

/** After an abort or a deadline, even a journal that works may be too slow to wait for. */
function wasHurried(told, facts) {
  const isAborted = facts.before(told, "aborted").some(({ began }) => began === told.began);
  return isAborted || told.result.reason === "deadline";
}

function missingOfCall(told, facts) {
  const { callId, status } = told.result;
  if (status === "waiting") {
    return told.safe.some(isEvent("approval_requested", callId)) ? undefined : "a question";
  }
  // "There is nothing to undo", and the like, are about no call.
  const isOurs = (fact) => fact.callId === callId && fact.index > told.began.index;
  const ending = facts.before(told, "call_finished").find(isOurs);
  const isAboutNone = status === "refused" && ending?.event.output !== told.result.output;
  if (status === undefined || isAboutNone) return undefined;
  const stored = told.safe.find(isEvent("call_finished", callId));
  return stored?.status === status ? undefined : `an ending (${status})`;
}

function missingOfRun(told, facts) {
  const { reason, detail } = told.result;
  const { index, root, name } = told.began;
  const isOurs = (event) =>
    event.type === "run_finished" && event.reason === reason && (event.agent ?? root) === name;
  const heard = facts.before(told, "run_finished").filter((fact) => fact.index > index);
  const endings = heard.map(({ event }) => event).filter((e) => e.session === root && isOurs(e));
  // A run that never began has no ending to store.
  const neverBegan = reason !== "awaiting_approval" && (reason !== "done" || detail);
  if (neverBegan && (endings.length === 0 || isStillQueued(told, facts))) return undefined;
  const isSafe = ({ at }) => told.safe.some((event) => isOurs(event) && event.at === at);
  return endings.some(isSafe) ? undefined : `a run's end (${reason})`;
}

/** Whether an earlier action of the session had the turn until the caller was told. */
function isStillQueued({ began, t }, facts) {
  const takesTurn = ({ op, handle }) => handle === began.handle && op !== "call" && op !== "close";
  const earlier = facts.before(began, "began").filter(takesTurn);
  return earlier.some((each) => !(facts.endOf(each)?.t < t) && t > began.t);
}
