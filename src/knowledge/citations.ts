/** A model can cite a rule that it was never shown, or one that does not exist. The history knows. */
import type { Review } from "../kernel/loop.ts";
import { callsOf, type Message, textOf } from "../kernel/messages.ts";
import { type Supplied, suppliedIn } from "./assembly.ts";

export const SEARCH = "search_knowledge";
export const NO_RULE = "[no rule applies]";

/** `[REF-12]` and `[guide.md:40]` look like citations. `items[0]` and `[a link](…)` do not. */
const LOOKS_CITED = /^[A-Z][\w.-]*\d(#\d+)?$|\.\w+:\d+$/;

/** What an answer cites. An id of any shape counts if it is one of `known`. */
export function citationsIn(answer: string, known: readonly string[]): string[] {
  const prose = answer.replace(/`[^`]*`/g, "");
  const bracketed = [...prose.matchAll(/[[【]([^[\]【】\n]{1,300})[\]】](?!\()/g)];
  const words = bracketed
    .flatMap(([, inner = ""]) => inner.split(/[,;，、]/))
    .map((word) => word.trim());
  return [...new Set(words.filter((word) => known.includes(word) || LOOKS_CITED.test(word)))];
}

export function checkCitations(isCompliance: boolean): Review {
  return ({ blocks }, session) => {
    const { messages } = session.state.history;
    const answer = textOf(blocks);
    const supplied = suppliedTo(messages);
    const ids = supplied.map(({ id }) => id);
    const cited = citationsIn(answer, ids);

    const invented = cited.filter((id) => !ids.includes(id));
    if (invented.length > 0)
      return objection(`The answer cites ${invented.join(", ")}, which no passage supplied.`);
    if (!isCompliance || supplied.some(({ id, binding }) => binding && cited.includes(id)))
      return undefined;
    const latest = messages.slice(messages.findLastIndex(({ role }) => role === "user"));
    const hasRules = suppliedTo(latest).some(({ binding }) => binding);
    if (!hasRules && answer.includes(NO_RULE)) return undefined;
    return objection(
      `The answer cites no binding rule.${hasRules ? "" : ` If a search finds none, write ${NO_RULE}.`}`,
    );
  };
}

/** Only notes and searches count. A file that another tool read could imitate a passage. */
function suppliedTo(messages: readonly Message[]): Supplied[] {
  const calls = messages.flatMap((message) =>
    message.role === "assistant" ? callsOf(message.blocks) : [],
  );
  const searches = new Set(calls.filter(({ name }) => name === SEARCH).map(({ id }) => id));
  return messages.flatMap((message) => {
    if (message.role === "note") return suppliedIn(message.text);
    const results = message.role === "results" ? message.results : [];
    return results.flatMap(({ callId, output }) =>
      searches.has(callId) ? suppliedIn(output) : [],
    );
  });
}

function objection(detail: string): ReturnType<Review> {
  return {
    reason: "invalid_output",
    detail,
    feedback: `${detail} Answer again, citing only passages that you were given, as [id].`,
  };
}
