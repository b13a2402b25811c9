/** A model can cite a rule that it was never shown, or one that does not exist. The history knows. */

import { callsIn } from "../../governance/context/history.ts";
import type { Later, Review } from "../../kernel/loop/stops.ts";
import { type Message, textOf } from "../../kernel/record/messages.ts";
import { type Supplied, suppliedIn } from "./assembly.ts";

export const SEARCH = "search_knowledge";
const NO_RULE = "[no rule applies]";

/** `[REF-12]` and `[guide.md:40]` look like citations. `items[0]` and `[a link](…)` do not. */
const LOOKS_CITED = /^[A-Z][\w.-]*\d[a-z]?(#\d+)?$|\.(mdx?|markdown|txt):\d+$/;

/** What an answer cites. An id of any shape counts if it is one of `known`. */
export function citationsIn(answer: string, known: readonly string[]): string[] {
  const prose = answer.replace(/```.*?```/gs, "");
  const bracketed = [...prose.matchAll(/[[【]([^[\]【】\n]{1,300})[\]】](?!\()/g)];
  const words = bracketed.flatMap(([, inner = ""]) =>
    known.includes(inner) ? inner : inner.split(/[,;，；、]/),
  );
  const ids = words.map((word) => word.trim().replace(/ v[\d.]+$/, ""));
  return [...new Set(ids.filter((id) => known.includes(id) || LOOKS_CITED.test(id)))];
}

/** `resembling` tells made-up rules from ticket numbers, when no search has been made. */
export function checkCitations(
  isCompliance: boolean,
  resembling: (ids: readonly string[]) => Promise<string[]>,
): Later<Review> {
  return async ({ blocks }, { messages, run }) => {
    const answer = textOf(blocks);
    const supplied = suppliedTo(messages);
    const ids = supplied.map(({ id }) => id);
    const cited = citationsIn(answer, ids);

    const unknown = cited.filter((id) => !ids.includes(id));
    const invented = unknown.length > 0 && ids.length === 0 ? await resembling(unknown) : unknown;
    if (invented.length > 0) {
      return objection(`The answer cites ${invented.join(", ")}, which no passage supplied.`);
    }
    if (!isCompliance || supplied.some(({ id, binding }) => binding && cited.includes(id))) {
      return undefined;
    }
    // A shared word does not make a rule apply, so a model that insists on that is believed.
    const latest = messages.slice(messages.findLastIndex(({ role }) => role === "user"));
    const isDoubtful = suppliedTo(latest).some(({ binding }) => binding) && !run?.objections;
    if (answer.includes(NO_RULE) && !isDoubtful) return undefined;
    const wayOut = `If you are sure that none applies, write ${NO_RULE}.`;
    return objection(`The answer cites no binding rule. ${wayOut}`);
  };
}

/** Only notes and searches count. A file that another tool read could imitate a passage. */
function suppliedTo(messages: readonly Message[]): Supplied[] {
  const calls = messages.flatMap(callsIn);
  const searches = new Set(calls.filter(({ name }) => name === SEARCH).map(({ id }) => id));
  return messages.flatMap((message) => {
    if (message.role === "note") return suppliedIn(message.text);
    const results = message.role === "results" ? message.results : [];
    const searched = results.filter(({ callId }) => searches.has(callId));
    return searched.flatMap(({ output }) => suppliedIn(output));
  });
}

function objection(detail: string): ReturnType<Review> {
  const feedback = `${detail} Answer again, citing only passages that you were given, as [id].`;
  return { reason: "invalid_output", detail, feedback };
}
