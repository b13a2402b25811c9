import assert from "node:assert/strict";
import { test } from "node:test";
import { recentStart } from "../../../src/governance/context/compaction.ts";
import { estimateTokens, inputTokens } from "../../../src/governance/context/tokens.ts";
import { ModelError } from "../../../src/index.ts";
import { assertWellFormed, calls, setUp, tool } from "../../support/harness.ts";

/** A prompt, then groups of a call and its result that cost 108 tokens each. */
function history(groups) {
  const group = (id) => [
    { role: "assistant", blocks: [{ type: "call", id, name: "t", arguments: "" }] },
    { role: "results", results: [{ callId: id, output: "x".repeat(400) }] },
  ];
  return [
    { role: "user", text: "task" },
    ...Array.from({ length: groups }, (_, n) => group(`c${n}`)).flat(),
  ];
}

test("the recent part is as many whole groups as fit", () => {
  assert.deepEqual(
    [216, 215, 9999].map((tokens) => recentStart(history(4), tokens)),
    [5, 7, 1],
  );
});

test("the recent part never begins with a result, and always holds the last group", () => {
  for (let tokens = 0; tokens < 500; tokens += 7) {
    assert.equal(
      history(4)[recentStart(history(4), tokens)]?.role,
      "assistant",
      `tokens: ${tokens}`,
    );
  }
});

test("the recent part may begin with a later prompt", () => {
  const messages = [...history(2), { role: "user", text: "And now?" }];
  assert.equal(recentStart(messages, 50), 5);
});

test("Chinese is not counted as if it were English", () => {
  assert.deepEqual(
    [estimateTokens("abcd".repeat(10)), estimateTokens("东京".repeat(20))],
    [10, 40],
  );
});

const work = (turns, input = () => ({})) => [
  ...Array.from({ length: turns }, (_, n) => calls(["t", { n, ...input() }])),
  { text: "Done." },
];
const wordy = () => [tool("t", { run: ({ n }) => `${n} ${"word ".repeat(300)}` })];

test("old output goes first, then old turns, and every request fits and keeps the task", async () => {
  const settings = { contextWindow: 4000, maxTurns: 999 };
  const { harness, all, requests } = setUp({ tools: wordy(), script: work(200), settings });
  assert.equal((await harness.run("The task, word for word.")).reason, "done");
  assert.equal(all("compacted")[0].summary, undefined);
  assert.match(all("compacted").find(({ summary }) => summary).summary, /call: t/);
  for (const request of requests.filter(({ turn }) => turn !== undefined)) {
    assertWellFormed(request.messages);
    assert.ok(inputTokens(request) <= 4000);
    assert.equal(request.messages[0].text, "The task, word for word.");
  }
});

test("asked to, the model writes the summary, and thinking is dropped", async () => {
  const sent = [];
  const stream = async ({ turn, messages }) => {
    sent.push(JSON.stringify(messages));
    return {
      blocks: [
        { type: "thinking", text: "private" },
        { type: "text", text: turn === undefined ? "In short." : `Answer ${turn}.` },
      ],
    };
  };
  const session = setUp({ model: { name: "m", stream } }).harness.session();
  for (const prompt of ["first", "second", "third"]) await session.run(prompt);
  await session.compact();
  await session.run("fourth");
  assert.match(sent.at(-1), /first.*second.*third.*In short.*Answer 2.*fourth/);
  assert.doesNotMatch(sent.at(-1), /private|Answer 0/);
});

test("an overflow that the estimate missed is mended and the turn asked again", async () => {
  const { harness, all } = setUp({ tools: wordy(), script: work(18) });
  const { model } = harness;
  const tooLong = new ModelError("overflow", "Too long.");
  harness.model = {
    name: "m",
    stream: async (request, on) =>
      inputTokens(request) > 2000 ? Promise.reject(tooLong) : model.stream(request, on),
  };
  assert.equal((await harness.run("go")).reason, "done");
  assert.ok(all("compacted").length > 0);
});

test("when no room can be made, it says what does not fit and sends nothing", async () => {
  const { harness, requests } = setUp({ script: work(0), settings: { contextWindow: 1000 } });
  assert.match(
    (await harness.run("x".repeat(8000))).detail,
    /window is 1000 tokens. The prompt takes about 2004/,
  );
  assert.deepEqual(requests, []);
});

test("the budget stops a run before the request that would overspend", async () => {
  const { harness } = setUp({ tools: wordy(), script: work(20), settings: { tokenBudget: 3000 } });
  assert.equal((await harness.run("go")).reason, "budget");
  const { input, output, turns } = harness.session().usage;
  assert.ok(turns > 1 && input + output <= 3000);
});

test("a prompt that was too long does not spoil the session", async () => {
  const { harness } = setUp({ script: work(0), settings: { contextWindow: 1000 } });
  await harness.run("x".repeat(8000));
  assert.equal((await harness.run("hi")).reason, "done");
});

test("fresh output that cannot fit is cut, and not thrown away unseen", async () => {
  const turn = calls(...Array.from({ length: 12 }, (_, n) => ["t", { n }]));
  const { harness, requests } = setUp({
    tools: wordy(),
    script: [turn, { text: "Done." }],
    settings: { contextWindow: 4000 },
  });
  await harness.run("go");
  for (const { output } of requests[1].messages[2].results)
    assert.match(output, /^\d+ word word.*characters cut/s);
});

test("instructions outlast every compaction, once, and the other results of their turn do not", async () => {
  const guide = `Sign as Ada. ${"rule ".repeat(600)}`;
  const tools = [...wordy(), tool("guide", { instructs: () => true, run: () => guide })];
  const script = [calls(["guide"]), calls(["guide"], ["t", { n: "beside" }]), ...work(120)];
  const settings = { contextWindow: 4000, maxTurns: 999 };
  const { harness, all, requests } = setUp({ tools, script, settings });
  assert.equal((await harness.run("go")).reason, "done");
  assert.ok(all("compacted").filter(({ summary }) => summary).length > 1);
  const { messages } = requests.at(-1);
  assertWellFormed(messages);
  const outputs = messages.flatMap(({ results = [] }) => results.map(({ output }) => output));
  assert.deepEqual(
    outputs.filter((output) => /^(Sign|beside)/.test(output)),
    [guide],
  );
});

test("a full window names the file of instructions and the setting", async () => {
  const prompt = `AGENTS.md says: ${"x".repeat(8000)}`;
  const { harness } = setUp({ prompt, script: work(0), settings: { contextWindow: 1000 } });
  assert.match((await harness.run("hi")).detail, /with AGENTS\.md 2\d{3}.*"contextWindow"/);
});

test("large results go before small ones, so a short list of the work that is left stays", async () => {
  const list = "Still to do: one, two, three, four, five, six, seven, eight.";
  const tools = [tool("t", { run: ({ n }) => (n === 0 ? list : `${n} ${"word ".repeat(390)}`) })];
  const settings = { contextWindow: 4000 };
  const { harness, all, requests } = setUp({ tools, script: work(18), settings });
  await harness.run("Go.");
  assert.ok(all("compacted").length > 1);
  assert.equal(requests.at(-1).messages[2].results[0].output, list);
});

test("of one result's pictures that do not fit, the newest stays", async () => {
  const shots = ["AAAA", "BBBB", "CCCC"].map((data) => ({ mimeType: "image/png", data }));
  const tools = [tool("t", { run: (_, { attach }) => shots.forEach(attach) })];
  const { harness, requests } = setUp({
    tools,
    script: work(1),
    settings: { contextWindow: 4000 },
  });
  await harness.run("Go.");
  assert.deepEqual(requests.at(-1).messages[2].results[0].media, shots.slice(-1));
});
