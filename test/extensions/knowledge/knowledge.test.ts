import assert from "node:assert/strict";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Bm25 } from "../../../src/extensions/knowledge/bm25.ts";
import { LARGEST_DOCUMENT } from "../../../src/extensions/knowledge/library.ts";
import { passagesOf } from "../../../src/extensions/knowledge/passages.ts";
import { knowledge } from "../../../src/index.ts";
import { bounded } from "../../../src/platform/bounded.ts";
import { scratch } from "../../support/folder.ts";
import { calls, setUp } from "../../support/harness.ts";

function open(t, files, { kind = "folders", options, ...more } = {}) {
  const [folder, notices] = [scratch(t, files), []];
  const extensions = [
    knowledge({ [kind]: [folder.dir], notify: (text) => notices.push(text), ...options }),
  ];
  const made = setUp({ workspace: folder.dir, extensions, ...more });
  const search = async (query) => (await made.harness.call("search_knowledge", { query })).output;
  return { ...folder, ...made, notices, search };
}
const idsIn = (text) => [...text.matchAll(/^Passage \[(.*?)\]/gm)].map(([, id]) => id);

test("BM25 gives the scores that its formula does", () => {
  const index = new Bm25();
  for (const text of ["cat cat dog", "dog", "gone"]) index.add(text, text);
  index.remove("gone");
  // Two texts, two terms long on average. "cat" is in one: ln 2 × 2 × 2.2 / (2 + 1.2 × 1.375).
  assert.equal(index.search("cat")[0].score.toFixed(4), "0.8356");
});

test("a document is cut by heading and by graded line, each with its id, line and version", () => {
  const text =
    "---\nversion: 3\n---\n# UTF-8\nProse.\n```\n# no heading\n```\n## [MUST] A-1 (v2): Never\nWhy.\n## More\n- [SHOULD] B-2: Use TLS v1.2\n- [MAY] Ask";
  const found = passagesOf(text, "f.md").map(
    ({ id, line, grade = "-", version }) => `${id} ${line} ${grade} ${version}`,
  );
  assert.deepEqual(found, ["f.md:4 4 - 3", "A-1 9 MUST 2", "B-2 12 SHOULD 3", "f.md:13 13 MAY 3"]);
  assert.equal(passagesOf("x".repeat(4001), "f.txt").length, 3);
});

test("a terse prohibition is not buried under wordy advice", async (t) => {
  const advice = (n) =>
    `## [SHOULD] TIP-${n}\nWhen a customer returns opened earbuds, thank the customer for the earbuds.\n`;
  const rules =
    [1, 2, 3, 4, 5, 6].map(advice).join("") +
    "## [MUST] HYG-1\nOpened earbuds are never taken back.";
  const query = "A customer returns opened earbuds";
  const plain = new Bm25();
  for (const passage of passagesOf(rules, "r.md")) plain.add(passage.id, passage.text);
  assert.equal(plain.search(query).at(-1).item, "HYG-1");
  assert.equal(idsIn(await open(t, { "r.md": rules }).search(query))[0], "HYG-1");
});

test("the morning's rule is seen at once, and only its file is read", async (t) => {
  const [retriever, added] = [new Bm25(), []];
  const { add } = retriever;
  retriever.add = (passage, text) => add.call(retriever, passage, text, added.push(passage.file));
  const { search, put, path } = open(
    t,
    { "a.md": "Refunds up to 50.", "b.md": "Other." },
    { options: { retriever } },
  );
  await sleep(30);
  await search("refund");
  put("a.md", "Refunds up to 20.");
  assert.match(await search("refund"), /up to 20/);
  assert.deepEqual(added, ["a.md", "b.md", "a.md"]);
  put("new/c.txt", "No refunds.");
  fs.rmSync(path("a.md"));
  assert.deepEqual(idsIn(await search("refund")), ["new/c.txt:1"]);
});

test("of two versions of a rule the newer wins, even if only the older matches, and it is reported", async (t) => {
  const { search, notices } = open(t, {
    "a.md": "---\nid: R-1\nversion: 1.10\n---\nAt most 20.",
    "b.md": "## R-1 v1.9\nRefunds are unlimited.",
  });
  assert.match(
    await search("refund"),
    /^Passage \[R-1\] \(a\.md:5 v1\.10\)\nAt most 20\.\nR-1 has two versions/,
  );
  assert.match(notices[0], /a\.md:5 v1\.10 replaces b\.md:1 v1\.9/);
});

test("Chinese is searched as well as English", async (t) => {
  const { search } = open(t, {
    "r.md": "# 退货\n拆封的耳机不能退货。\n# 配送\n订单在三天内发货。",
  });
  assert.equal(idsIn(await search("耳机拆封了可以退吗"))[0], "r.md:1");
  assert.equal(idsIn(await search("什么时候发货"))[0], "r.md:3");
});

test("what the path rules deny is not indexed, and what is too large is named", async (t) => {
  const settings = { permissions: { paths: { deny: ["hr"] } } };
  const files = {
    "hr/pay.md": "salary",
    "k.md": "-> .env",
    ".env": "salary",
    "out.md": "-> ../home/x",
    "../home/x": "salary",
    "big.txt": "",
  };
  const { search, path } = open(t, files, { settings });
  fs.truncateSync(path("big.txt"), LARGEST_DOCUMENT + 1);
  assert.match(await search("salary"), /^big\.txt is over \d+ bytes, and is left out\.$/);
});

test("an answer may cite only what was supplied", async (t) => {
  const script = [
    { text: "No [R-1]." },
    calls(["search_knowledge", { query: "refund" }]),
    { text: "No [R-1], see list[0] and [this](x)." },
  ];
  const { harness, all } = open(t, { "r.md": "## [MUST] R-1\nNo refunds." }, { script });
  assert.equal((await harness.run("Refund?")).reason, "done");
  assert.match(all("note_added")[0].text, /cites R-1, which no passage supplied/);
});

test("compliance refuses a rule with no grade or version, and an answer that cites none", async (t) => {
  const files = {
    "r.md": "## [MUST] R-1 v1\nNo refunds.\n## R-2 v1\nRefund freely.\n## [MAY] R-3\nRefund twice.",
  };
  const script = [
    "No [no rule applies].",
    "No.",
    "No.",
    "No [R-1 v1].",
    "Hello [no rule applies].",
  ].map((text) => ({ text }));
  const { harness, notices, all } = open(t, files, { kind: "compliance", script });
  const reasons = [
    await harness.run("Refund?"),
    await harness.run("Refund?"),
    await harness.run("Hello"),
  ].map(({ reason }) => reason);
  assert.deepEqual(
    [reasons, idsIn(all("note_added")[0].text)],
    [["invalid_output", "done", "done"], ["R-1"]],
  );
  assert.match(notices.join(), /r\.md:3 is refused.*grade.*r\.md:5 is refused.*version/);
});

const labels = (text) =>
  passagesOf(text, "f")
    .map(({ id, grade = "-", version = "-" }) => `${id} ${grade} ${version}`)
    .join(", ");

test("a grade, an id and a version are found however they are written", () => {
  for (const line of [
    "- **A-1** [MUST] No",
    "| A-1 | [MUST] | No |",
    "> `[MUST]` A-1: No",
    "1、【MUST】A-1：不",
    "- A-1 No. [MUST]",
  ]) {
    assert.equal(labels(`- [MAY] Yes\n${line}`), "f:1 MAY -, A-1 MUST -", line);
  }
  assert.equal(
    labels("- [MUST] S3 buckets are shut\n- [MUST] A-1.2a: x\n- [MAY] R1: y"),
    "f:1 MUST -, A-1.2a MUST -, R1 MAY -",
  );
  assert.equal(
    labels("## [MUST] A-1\nVersion: 2\nNo\n## [MAY] A-2（版本 3）\nYes"),
    "A-1 MUST 2, A-2 MAY 3",
  );
});

test("what is under a heading belongs to its rule, and an old version goes whole", async (t) => {
  const rule = (version, limit) =>
    `## [MUST] A-1 v${version}\nNo cash.\n### Limit\nAt most ${limit}.`;
  assert.equal(labels(rule(1, 5)), "A-1 MUST 1, A-1#2 MUST 1");
  const found = await open(t, { "a.md": rule(2, 200), "b.md": rule(1, 500) }).search("500");
  assert.deepEqual([/200/.test(found), /500/.test(found)], [true, false]);
});

test("with plain documents, a ticket's number is no citation", async (t) => {
  const { harness } = open(
    t,
    { "r.md": "## [MUST] R-1\nNo." },
    { script: [{ text: "[JIRA-12] is at [src/a.ts:4]." }] },
  );
  assert.equal((await harness.run("Where?")).reason, "done");
});

test("a heading that only looks like a long id is no id, and no trouble", () => {
  assert.equal(
    bounded(() => labels(`# [MUST] A${"__x".repeat(60)}\nNo`), 20_000),
    "f:1 MUST -",
  );
  assert.equal(
    bounded(() => labels(`# [MUST] A${"_x".repeat(90)}\nNo`), 20_000),
    "f:1 MUST -",
  );
});

test("a prompt with nothing to retrieve reads no file, and a search then reports a conflict", async (t) => {
  const retriever = new Bm25();
  const { mock } = t.mock.method(retriever, "add");
  const files = { "a.md": "## R-1 v1\nYes.", "b.md": "## R-1 v2\nNo." };
  const script = [{ text: "Hello." }];
  const { harness, search, notices } = open(t, files, { options: { retriever }, script });
  assert.equal((await harness.run("Hello")).reason, "done");
  assert.equal(mock.callCount(), 0);
  await search("anything");
  assert.match(notices.join(), /R-1 has two versions/);
});

test("a long scan lets other work run", async (t) => {
  const [retriever, order] = [new Bm25(), []];
  let now = 0;
  t.mock.method(performance, "now", () => now);
  retriever.add = () => {
    now += 1000;
    order.push("file");
    setImmediate(() => order.push("other"));
  };
  await open(t, { "a.md": "A.", "b.md": "B." }, { options: { retriever } }).search("a");
  assert.deepEqual(order.slice(0, 3), ["file", "other", "file"]);
});

test("marks that open or close no code block hide no later rule", () => {
  for (const code of [
    "```npm test``` runs it.",
    "~~~\n```\n~~~",
    "```diff\n- ```js\n```",
    "1. ```sh\n   ls\n   ```",
    "````\n```\n# [MAY] B-1\n````",
  ]) {
    const passages = passagesOf(`# [MAY] A-1\n${code}\n# [MUST] C-1\nNever.`, "f.md");
    assert.deepEqual(
      passages.map(({ id, grade }) => `${id} ${grade}`),
      ["A-1 MAY", "C-1 MUST"],
    );
  }
});

test("a new version replaces the old, though their files look alike", async (t) => {
  const folder = scratch(t, {
    "old/rules/a.md": "# [MUST] R-1 v1\nRefund in cash.",
    "new/rules/a.md": "# [MUST] R-1 v2\nNever refund in cash.",
  });
  const extensions = [knowledge({ compliance: ["old/rules", "new/rules"].map(folder.path) })];
  const { harness } = setUp({ workspace: folder.dir, extensions });
  const { output } = await harness.call("search_knowledge", { query: "refund" });
  assert.deepEqual(idsIn(output), ["R-1"]);
  assert.match(output, /Never refund/);
});

test("a subfolder that cannot be listed is reported, and the rest is searched", async (t) => {
  const { search, path } = open(t, { "a.md": "# Cash\nRefund.", "locked/b.md": "" });
  const { readdirSync } = fs;
  t.mock.method(fs, "readdirSync", (folder, options) => {
    if (folder !== path("locked")) return readdirSync(folder, options);
    throw Object.assign(new Error("no"), { code: "EACCES" });
  });
  syncBuiltinESMExports();
  const output = await search("refund");
  t.mock.restoreAll();
  syncBuiltinESMExports();
  assert.match(output, /Refund\..*locked cannot be read: permission is denied/s);
});

test("a rule replaces another only if their dates or numbers can be compared", async (t) => {
  for (const [older, newer, isSettled] of [
    ["updated: 2025-12-20", "updated: 2026-01-05 # checked", true],
    ["version: 1.9", "version: v1.10", true],
    ["updated: 12/20/2025", "updated: 01/05/2026", false],
    ["updated: 9.1.25", "updated: 5.1.26", false],
    ["version: 20.12.2025", "version: 5.1.2026", false],
    ["updated: Nov 2025", "updated: 2026-01-05", false],
    ["updated: 2025-12-20", "version: 3", false],
  ]) {
    const rule = (field, text) => `---\nid: REF-1\ngrade: MUST\n${field}\n---\n${text}\n`;
    const files = { "a.md": rule(older, "Old cash rule"), "b.md": rule(newer, "New card rule") };
    const found = await open(t, files).search("cash");
    const shown = [/New card/, /Old cash/, /cannot be compared.*ISO/].map((each) =>
      each.test(found),
    );
    assert.deepEqual(shown, [true, !isSettled, !isSettled], found);
  }
});
