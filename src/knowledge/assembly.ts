/**
 * From matches to the text that a model reads. Advice is wordy and prohibitions are terse, so by
 * relevance alone the advice wins, and the model follows it. Here a MUST rule weighs double and
 * goes first, and if one does not fit, the text says so.
 */
import type { Match } from "./bm25.ts";
import { type Found, placeOf } from "./library.ts";
import type { Passage } from "./passages.ts";

/** A match that is this much weaker than the best shares a word with the query, and no more. */
const WEAKEST_SHARE = 0.15;
/** Of the MUST rules that are left out, this many are named. */
const NAMED = 20;

/** The MUST rules that matter, then the other passages that do, each part with the best first. */
export function rank(matches: readonly Match<Passage>[]): Passage[] {
  const weighted = matches
    .map(({ item, score }) => ({ item, score: item.grade === "MUST" ? score * 2 : score }))
    .sort((a, b) => b.score - a.score);
  const floor = (weighted[0]?.score ?? 0) * WEAKEST_SHARE;
  const relevant = weighted.filter(({ score }) => score >= floor).map(({ item }) => item);
  return [...relevant.filter(isMust), ...relevant.filter((passage) => !isMust(passage))];
}

export interface Assembled {
  readonly text: string;
  readonly supplied: readonly Passage[];
}

/** At most `limit` MUST rules and `limit` others, in about `budget` characters. */
export function assemble({ matches, conflicts }: Found, limit: number, budget: number): Assembled {
  const ranked = rank(matches);
  const candidates = [ranked.filter(isMust), ranked.filter((each) => !isMust(each))].flatMap(
    (part) => part.slice(0, limit),
  );
  const blocks = new Map<Passage, string>();
  let room = budget;
  for (const passage of candidates) {
    const block = [
      headerOf(passage),
      passage.text.replace(/^(?=Passage \[)/gm, " "),
      conflicts.get(passage),
    ]
      .filter(Boolean)
      .join("\n");
    if (block.length > room) continue;
    room -= block.length + 2;
    blocks.set(passage, block);
  }

  const cut = [...new Set([...ranked, ...matches.map(({ item }) => item)])].filter(
    (each) => isMust(each) && !blocks.has(each),
  );
  const ids = cut
    .slice(0, NAMED)
    .map(({ id }) => id)
    .join(", ");
  const warning =
    cut.length > 0
      ? [`${cut.length} more MUST rules match and are left out: ${ids}. Search for one to read it.`]
      : [];
  return { text: [...blocks.values(), ...warning].join("\n\n"), supplied: [...blocks.keys()] };
}

function headerOf(passage: Passage): string {
  const { id, grade, binding, title } = passage;
  return `Passage [${id}]${binding ? " binding" : ""}${grade ? ` ${grade}` : ""} (${placeOf(passage)}) ${title}`.trim();
}

export type Supplied = Pick<Passage, "id" | "file" | "binding">;

/** The passages in a text that `assemble` made, even after it has been cut or masked. */
export function suppliedIn(text: string): Supplied[] {
  const headers = text.matchAll(/^Passage \[([^\]\n]+)\]( binding)?(?: [A-Z]+)? \(([^\n]+?):\d+/gm);
  return [...headers].map(([, id = "", binding, file = ""]) => ({
    id,
    file,
    binding: binding !== undefined,
  }));
}

function isMust({ grade }: Passage): boolean {
  return grade === "MUST";
}
