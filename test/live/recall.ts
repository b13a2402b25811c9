// The example retriever with real embeddings: behind `knowledge`, and on the shortlist's data.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { difference } from "../../src/cli/evals/statistics.ts";
import { Bm25 } from "../../src/extensions/knowledge/bm25.ts";
import { createHarness, createShortlist, knowledge } from "../../src/index.ts";
import { readLines } from "./bfcl.ts";
import { byMeaning, joined } from "./embeddings.ts";
import { CACHE } from "./servers.ts";

/** The question shares no word with the passage that answers it. */
export async function checkSeam(embed) {
  const folder = join(CACHE, "passages");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "a.md"), "# Refunds\nPurchases are reimbursed within a week.");
  writeFileSync(join(folder, "b.md"), "# Opening hours\nThe shop closes at six.");
  async function search(retriever) {
    const harness = createHarness({ extensions: [knowledge({ folders: [folder], retriever })] });
    return (await harness.call("search_knowledge", { query: "Can I get my money back?" })).output;
  }
  assert.doesNotMatch(await search(new Bm25()), /reimbursed/);
  assert.match(await search(byMeaning(embed)), /^Passage .*Refunds\nPurchases/);
  console.log('With embeddings, "my money back" finds the passage on refunds. BM25 does not.');
}

export async function measureRecall(embedAnew, folder) {
  const tools = readLines(join(folder, "tools.jsonl"));
  const queries = readLines(join(folder, "queries.jsonl"));
  const vectors = new Map();
  function embed(text) {
    if (!vectors.has(text)) vectors.set(text, embedAnew(text));
    return vectors.get(text);
  }
  const meaning = byMeaning(embed);
  for (const tool of tools) {
    const names = Object.keys(tool.inputSchema.properties ?? {}).join(", ");
    await meaning.add(tool, `${tool.name}: ${tool.description} (${names})`);
  }
  const find = createShortlist(tools);
  const words = { search: (query) => find(query, tools.length).map((item) => ({ item })) };

  const retrievers = { BM25: words, embeddings: meaning, joined: joined(words, meaning) };
  const baseline = [];
  for (const [name, retriever] of Object.entries(retrievers)) {
    const trials = [];
    for (const { query, relevant } of queries) {
      const found = (await retriever.search(query)).slice(0, 5).map(({ item }) => item.name);
      trials.push({ passed: relevant.every((each) => found.includes(each)) });
    }
    if (retriever === words) baseline.push(...trials);
    const { passed, interval } = difference(trials, baseline);
    const gain = interval.map((share) => share.toFixed(3)).join(" to ");
    const against = retriever === words ? "" : `; 95% interval of its gain over BM25: ${gain}`;
    console.log(`${name}: recall@5 ${(passed / trials.length).toFixed(3)}${against}`);
  }
}
