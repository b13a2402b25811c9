/**
 * Ranks texts by the terms that they share with a query. A rare term counts for more than a common
 * one, its tenth occurrence for less than its first, and a long text gains nothing by its length.
 */
import { termsOf } from "./terms.ts";

export interface Match<T> {
  readonly item: T;
  /** Above 0, and higher for a better match. */
  readonly score: number;
}

/** What retrieval needs of an index. One built on embeddings can take this one's place. */
export interface Retriever<T> {
  add(item: T, text: string): void | Promise<void>;
  remove(item: T): void | Promise<void>;
  search(query: string): Match<T>[] | Promise<Match<T>[]>;
}

/** The textbook values: how soon repetition stops counting, and how much length is held against a text. */
const K1 = 1.2;
const B = 0.75;

export class Bm25<T> implements Retriever<T> {
  /** For each term, how often each item has it. */
  readonly #postings = new Map<string, Map<T, number>>();
  readonly #terms = new Map<T, readonly string[]>();
  readonly #termsOf: (text: string) => string[];
  #totalLength = 0;

  constructor(terms = termsOf) {
    this.#termsOf = terms;
  }

  add(item: T, text: string): void {
    const terms = this.#termsOf(text);
    this.#terms.set(item, terms);
    this.#totalLength += terms.length;
    for (const term of terms) {
      const counts = this.#postings.get(term) ?? new Map<T, number>();
      this.#postings.set(term, counts.set(item, (counts.get(item) ?? 0) + 1));
    }
  }

  remove(item: T): void {
    const terms = this.#terms.get(item) ?? [];
    this.#terms.delete(item);
    this.#totalLength -= terms.length;
    for (const term of terms) {
      const counts = this.#postings.get(term);
      if (counts?.delete(item) && counts.size === 0) this.#postings.delete(term);
    }
  }

  /** The best first. */
  search(query: string): Match<T>[] {
    const total = this.#terms.size;
    const scores = new Map<T, number>();
    for (const term of new Set(this.#termsOf(query))) {
      const counts = this.#postings.get(term) ?? new Map<T, number>();
      const rarity = Math.log(1 + (total - counts.size + 0.5) / (counts.size + 0.5));
      for (const [item, count] of counts) {
        const relativeLength = ((this.#terms.get(item)?.length ?? 0) * total) / this.#totalLength;
        const weight = (count * (K1 + 1)) / (count + K1 * (1 - B + B * relativeLength));
        scores.set(item, (scores.get(item) ?? 0) + rarity * weight);
      }
    }
    return [...scores].map(([item, score]) => ({ item, score })).sort((a, b) => b.score - a.score);
  }
}
