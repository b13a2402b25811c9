/**
 * From matches to the text that a model reads. Advice is wordy and prohibitions are terse, so by
 * relevance alone the advice wins, and the model follows it. Here a MUST rule weighs double and
 * goes first, and if one does not fit, the text says so.
 */

import type { Match } from "./bm25.ts";
import type { Found } from "./library.ts";
import { type Passage, placeOf } from "./passages.ts";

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

/** At most `limit` MUST rules and `limit` others, in about `budget` characters. */
export function assemble({ matches, conflicts }: Found, limit: number, budget: number): string {
  const ranked = rank(matches);
  const musts = ranked.filter(isMust).slice(0, limit);
  const others = ranked.filter((passage) => !isMust(passage)).slice(0, limit);
  const blocks = new Map<Passage, string>();
  let room = budget;
  for (const passage of [...musts, ...others]) {
    const block = blockOf(passage, conflicts.get(passage));
    if (block.length > room) continue;
    room -= block.length + 2;
    blocks.set(passage, block);
  }

  const matched = new Set([...ranked, ...matches.map(({ item }) => item)]);
  const leftOut = [...matched].filter((passage) => isMust(passage) && !blocks.has(passage));
  const texts = [...blocks.values()];
  if (leftOut.length > 0) texts.push(warningOf(leftOut));
  return texts.join("\n\n");
}

function blockOf(passage: Passage, conflict?: string): string {
  const { id, grade, binding, title } = passage;
  const words = [`Passage [${id}]`, binding && "binding", grade, `(${placeOf(passage)})`, title];
  // A document must not be able to pass a line of its own off as a header.
  const body = passage.text.replace(/^(?=Passage \[)/gm, " ");
  return [words.filter(Boolean).join(" "), body, conflict].filter(Boolean).join("\n");
}

function warningOf(leftOut: readonly Passage[]): string {
  const ids = leftOut.slice(0, NAMED).map(({ id }) => id);
  const problem = `${leftOut.length} more MUST rules match and are left out: ${ids.join(", ")}.`;
  return `${problem} Search for one to read it.`;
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
