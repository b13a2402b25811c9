/**
 * Where retrieval went wrong, layer by layer: was the rule found, did it reach the model, did the
 * answer use it. A single score would not say which of the three to mend.
 */
import type { Supplied } from "../../extensions/knowledge/assembly.ts";
import { citationsIn } from "../../extensions/knowledge/citations.ts";
import type { Passage } from "../../extensions/knowledge/passages.ts";

export const K = 5;

export interface Observed {
  /** What the retriever makes of the prompt. */
  readonly ranked: readonly Pick<Passage, "id" | "file" | "grade">[];
  /** The passages that have replaced another version. */
  readonly conflicted: readonly Pick<Passage, "id">[];
  /** What reached the model, with the prompt or by its own searches. */
  readonly supplied: readonly Supplied[];
  readonly answer: string;
}

/** Counts for one task, made to be added up. */
export interface RetrievalCounts {
  recall: number;
  reciprocalRank: number;
  /** 1 if it needs a MUST rule, and 1 if all such were ranked before any advice. */
  needsProhibition: number;
  prohibitionFirst: number;
  needed: number;
  reached: number;
  conflicts: number;
  /** Needed documents that were cited; citations in all; those of a passage that was not needed. */
  neededCited: number;
  citations: number;
  decorative: number;
  /** 1 if it cites nothing. */
  empty: number;
}

export function scoreRetrieval(
  documents: readonly string[],
  { ranked, conflicted, supplied, answer }: Observed,
): RetrievalCounts {
  type Named = { readonly id: string; readonly file: string };
  const is = (name: string, { id, file }: Named): boolean =>
    [id, id.replace(/#\d+$/, ""), file].includes(name) ||
    name.endsWith(`/${file}`) ||
    file.endsWith(`/${name}`);
  const isNeeded = (passage: Named): boolean => documents.some((name) => is(name, passage));
  const foundIn = (passages: readonly Named[]): number =>
    documents.filter((name) => passages.some((each) => is(name, each))).length;

  const suppliedIds = supplied.map(({ id }) => id);
  const citations = citationsIn(answer, suppliedIds);
  const cited = supplied.filter(({ id }) => citations.includes(id));
  const rank = ranked.findIndex(isNeeded) + 1;
  const lastMust = ranked.findLastIndex((passage) => passage.grade === "MUST" && isNeeded(passage));
  const isNoAdviceBefore = ranked.slice(0, lastMust).every(({ grade }) => grade === "MUST");
  const usefulIds = cited.filter(isNeeded).map(({ id }) => id);
  return {
    recall: foundIn(ranked.slice(0, K)) / documents.length,
    reciprocalRank: rank === 0 ? 0 : 1 / rank,
    needsProhibition: Number(lastMust >= 0),
    prohibitionFirst: Number(lastMust >= 0 && isNoAdviceBefore),
    needed: documents.length,
    reached: foundIn(supplied),
    conflicts: conflicted.filter(({ id }) => suppliedIds.includes(id)).length,
    neededCited: foundIn(cited),
    citations: citations.length,
    decorative: citations.filter((id) => !usefulIds.includes(id)).length,
    empty: Number(citations.length === 0),
  };
}
