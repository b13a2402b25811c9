/** Guarantee 4. Each call ends once: for listeners, in the journal, and in what a model is sent. */
import { describe, distinct, isEvent } from "../facts.ts";

export function* oneEnding(facts) {
  for (const fact of [...facts.of("call_finished"), ...facts.of("start")]) {
    // An ending that a closed session could not store is lost, as it would be in a crash.
    const isLost = ({ index }) =>
      facts
        .before(fact, "threw")
        .some((threw) => threw.began.op === "close" && threw.index > index);
    const ending = facts.before(fact, "call_finished").find(({ callId }) => callId === fact.callId);
    if (!ending || isLost(ending)) continue;
    yield fact.kind === "start"
      ? `${describe(fact)} started after its call had ended.`
      : `Listeners heard the call ${fact.callId} end twice.`;
  }
  for (const { safe } of facts.of("settled")) yield* inJournal(distinct(safe));
  for (const { messages } of facts.of("request")) yield* inHistory(messages);
  yield* atClose(facts);
}

const callsOf = (holder) =>
  holder?.blocks?.filter(({ type }) => type === "call").map(({ id }) => id) ?? [];

function* inJournal(events) {
  // The calls of a sub-agent's turn that it never got to are lost with its conversation.
  const ids = events.flatMap((event) => event.callId ?? (event.agent ? [] : callsOf(event)));
  for (const callId of new Set(ids)) {
    const { length } = events.filter(isEvent("call_finished", callId));
    if (length !== 1) yield `The journal has ${length} endings for the call ${callId}.`;
  }
}

function* inHistory(messages) {
  for (let index = 0; index <= messages.length; index++) {
    const calls = callsOf(messages[index - 1]);
    const results = messages[index]?.results?.map(({ callId }) => callId) ?? [];
    if (`${calls}` !== `${results}`) yield `A model saw calls [${calls}] and results [${results}].`;
  }
}

/** A call that is under way when its session has closed would have nowhere to end. */
function* atClose(facts) {
  for (const closed of facts.of("told").filter(({ began }) => began.op === "close")) {
    for (const began of facts.before(closed, "began")) {
      if (began.handle !== closed.began.handle || began.op === "close") continue;
      const endedAt = facts.endOf(began)?.t ?? facts.lifeEnd(began);
      if (endedAt > closed.t) yield `close() did not wait for the ${began.op} of ${began.t} ms.`;
    }
  }
}
