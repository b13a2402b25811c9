// The example retriever, with made-up vectors. `npm run live -- embeddings` gives it real ones.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { Bm25 } from "../../../src/extensions/knowledge/bm25.ts";
import { createHarness, knowledge } from "../../../src/index.ts";
import { byMeaning, joined } from "../../live/embeddings.ts";
import { scratch } from "../../support/folder.ts";

const embed = async (text) =>
  [/money|refund/i, /shop|store/i, /./].map((topic, at) =>
    topic.test(text) ? [3, 3, 0.1][at] : 0,
  );
const itemsOf = async (retriever, query) => (await retriever.search(query)).map(({ item }) => item);

test("knowledge finds a passage by its meaning, and leaves out what is unlike the query", async (t) => {
  const { dir } = scratch(t, {
    "docs/a.md": "Refunds take a week.",
    "docs/b.md": "The shop is open.",
  });
  const found = knowledge({ folders: [join(dir, "docs")], retriever: byMeaning(embed) });
  const { output } = await createHarness({ extensions: [found] }).call("search_knowledge", {
    query: "money",
  });
  assert.match(output, /Refunds take a week/);
  assert.doesNotMatch(output, /shop/);
});

test("joined retrievers put first what both find, and both forget what is removed", async () => {
  const retriever = joined(new Bm25(), byMeaning(embed));
  const texts = { word: "zebra shop", meaning: "refund", both: "zebra refund", neither: "store" };
  for (const [item, text] of Object.entries(texts)) await retriever.add(item, text);
  const found = await itemsOf(retriever, "zebra money");
  assert.deepEqual([found[0], found.slice(1).sort()], ["both", ["meaning", "word"]]);
  await retriever.remove("both");
  assert.deepEqual((await itemsOf(retriever, "zebra money")).sort(), ["meaning", "word"]);
});
