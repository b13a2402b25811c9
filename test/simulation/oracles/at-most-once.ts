/**
 * Guarantee 3. Once a tool that is not idempotent has started, nothing starts for that call again:
 * no retry, no recovery and no fallback. That rests on the start being safe on disk beforehand.
 */
import { describe, isEvent } from "../facts.ts";

export function* atMostOnce(facts, { tools }) {
  const starts = facts.of("start");
  for (const start of starts) {
    const { idempotent, risk } = tools[start.tool];
    // An undo that broke may be asked for again. That is a new call with the same key.
    const isSameCall = ({ callId, key }) =>
      callId === start.callId || (key === start.key && !key.startsWith("undo"));
    const again = starts.find((other) => other.index > start.index && isSameCall(other));
    if (again && !idempotent) yield `${describe(start)} started, and then ${describe(again)}.`;

    const isExempt = risk === "L1" && (idempotent || cannotComeBack(start, facts));
    if (isExempt || start.safe.some(isEvent("call_started", start.callId))) continue;
    yield `${describe(start)} started before its start was safely stored.`;
  }
}

/** Nothing takes up a sub-agent's call after a crash, or a direct one never put to a person. */
function cannotComeBack(start, facts) {
  const { callId, agent } = start;
  const isOurs = (fact) => fact.callId === callId;
  const { by, ownId } = facts.of("call_proposed").find(isOurs)?.event ?? {};
  // Its caller may repeat it.
  if (ownId) return false;
  if (agent) return true;
  return (
    ["user", "client", "undo"].includes(by) &&
    !facts.before(start, "approval_requested").some(isOurs)
  );
}
