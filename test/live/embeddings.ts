/**
 * An example of a `Retriever` built on embeddings. BM25 misses a passage that says the same thing
 * in other words. Embeddings find it, but blur exact names, so `joined` uses both.
 */
import type { Retriever } from "../../src/index.ts";

type Embed = (text: string) => Promise<number[]>;

/** For a server with OpenAI's `/embeddings` route, such as Ollama. */
export function embedder(baseUrl: string, model: string): Embed {
  return async (input) => {
    const reply = await fetch(`${baseUrl}/embeddings`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ model, input }),
    });
    if (!reply.ok) throw new Error(`${model} gave no embedding: ${await reply.text()}`);
    return (await reply.json()).data[0].embedding;
  };
}

/** Ranks by the cosine. Every text is a little like every other, so `least` says what is a match. */
export function byMeaning<T>(embed: Embed, least = 0.2): Retriever<T> {
  const vectors = new Map<T, number[]>();
  return {
    async add(item, text) {
      vectors.set(item, await embed(text));
    },
    remove(item) {
      vectors.delete(item);
    },
    async search(query) {
      const wanted = await embed(query);
      const all = [...vectors].map(([item, vector]) => ({ item, score: cosine(wanted, vector) }));
      return all.filter(({ score }) => score > least).sort((a, b) => b.score - a.score);
    },
  };
}

/** The usual constant of reciprocal rank fusion. It keeps one first place from deciding alone. */
const DAMPING = 60;

/** Scores of different retrievers have no common unit, so this adds up their ranks. */
export function joined<T>(...retrievers: Retriever<T>[]): Retriever<T> {
  return {
    async add(item, text) {
      for (const retriever of retrievers) await retriever.add(item, text);
    },
    async remove(item) {
      for (const retriever of retrievers) await retriever.remove(item);
    },
    async search(query) {
      const scores = new Map<T, number>();
      for (const retriever of retrievers) {
        for (const [index, { item }] of (await retriever.search(query)).entries()) {
          scores.set(item, (scores.get(item) ?? 0) + 1 / (DAMPING + index + 1));
        }
      }
      return [...scores]
        .map(([item, score]) => ({ item, score }))
        .sort((a, b) => b.score - a.score);
    },
  };
}

function cosine(a: number[], b: number[]): number {
  const dot = (x: number[], y: number[]): number =>
    x.reduce((sum, n, at) => sum + n * (y[at] ?? 0), 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}
