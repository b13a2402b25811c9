import assert from "node:assert/strict";
import { test } from "node:test";
import { judge, strictest } from "../../src/kernel/chain.ts";

const link = (verdict, index) => ({
  name: `link${index}`,
  waivable: verdict === "mode",
  answer: () => verdict && { verdict: verdict === "mode" ? "ask" : verdict, reason: "because" },
});
async function outcome(...verdicts) {
  const { verdict, step } = strictest((await judge(verdicts.map(link), {})).verdicts);
  return `${verdict} by ${step}`;
}

test("a deny wins, whatever comes before or after it", async () => {
  assert.equal(await outcome("allow", "deny"), "deny by link1");
  assert.equal(await outcome("deny", "allow"), "deny by link0");
  assert.equal(await outcome("ask", undefined, "deny"), "deny by link2");
});

test("an ask outranks an allow, in either order", async () => {
  assert.equal(await outcome("allow", "ask"), "ask by link1");
  assert.equal(await outcome("ask", "allow"), "ask by link0");
});

test("of two equal answers, the first stands", async () => {
  assert.equal(await outcome("allow", "allow"), "allow by link0");
  assert.equal(await outcome("ask", "ask"), "ask by link0");
});

test("an allow waives the question of a waivable link", async () => {
  assert.equal(await outcome("allow", "mode"), "allow by link0");
  assert.equal(await outcome(undefined, "mode"), "ask by link1");
});

test("an allow waives that question even if another verdict came between them", async () => {
  const { verdicts } = await judge(["allow", "ask", "mode"].map(link), {});
  assert.deepEqual(
    verdicts.map(({ step }) => step),
    ["link0", "link1"],
  );
});

test("a verdict keeps the notes of its answer", async () => {
  const answer = { verdict: "ask", reason: "because", notes: { about: ["ann@shop.example"] } };
  const { verdicts } = await judge([{ name: "noting", answer: () => answer }], {});
  assert.deepEqual(verdicts, [{ step: "noting", ...answer }]);
});

test("a deny ends the chain, and each link that was asked is listed", async () => {
  const { heard } = await judge([undefined, "deny", "allow"].map(link), {});
  assert.deepEqual(heard, [
    { step: "link0" },
    { step: "link1", verdict: "deny", reason: "because" },
  ]);
});

test("a link that throws or rejects denies", async () => {
  for (const answer of [() => JSON.parse("{"), () => Promise.reject(new Error("down"))]) {
    assert.equal(
      (await judge([{ name: "broken", answer }], {})).verdicts[0]?.verdict,
      "deny",
      `answer: ${answer}`,
    );
  }
});

test("every ask is kept, those from before the chain too", async () => {
  const earlier = [{ step: "hooks", verdict: "ask", reason: "because" }];
  const { verdicts } = await judge(["ask", undefined, "mode"].map(link), {}, earlier);
  assert.deepEqual(
    verdicts.map(({ step }) => step),
    ["hooks", "link0", "link2"],
  );
});

test("an allow does not waive the deny of a waivable link", async () => {
  const links = [link("allow", 0), { ...link("deny", 1), waivable: true }];
  assert.equal(strictest((await judge(links, {})).verdicts).verdict, "deny");
});

test("the caller's list of earlier verdicts is left as it was", async () => {
  const earlier = [];
  await judge(["ask"].map(link), {}, earlier);
  assert.deepEqual(earlier, []);
});

test("after a deny from before the chain, no link is asked", async () => {
  const earlier = [{ step: "hook", verdict: "deny", reason: "because" }];
  assert.deepEqual(await judge(["ask"].map(link), {}, earlier), { verdicts: earlier, heard: [] });
});
