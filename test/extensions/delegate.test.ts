import assert from "node:assert/strict";
import { test } from "node:test";
import { replay } from "../../src/adapters/journal/replay.ts";
import { subAgents } from "../../src/extensions/agents/delegate.ts";
import { calls, setUp, tool } from "../support/harness.ts";

const roles = {
  boss: { permissions: { allowTools: ["send"] } },
  clerk: { tools: ["delegate", "look"] },
};
const delegate = (role) => calls(["delegate", { task: "The task.", role }]);
const [found, done] = [{ text: "Found." }, { text: "Done." }];

async function play(script, settings) {
  const tools = [tool("look"), tool("write", { risk: "L2" }), tool("send", { risk: "L3" })];
  const extensions = [subAgents(["reviewer", "developer", "boss"])];
  const made = setUp({ tools, script, extensions, settings: { roles, ...settings } });
  return { ...made, ...(await made.harness.run("A private remark.")) };
}

test("a sub-agent sees only its task, and its parent only the answer", async () => {
  const { requests, all } = await play([delegate(), calls(["look"]), found, done]);
  assert.deepEqual(requests[1].messages, [{ role: "user", text: "The task." }]);
  assert.deepEqual(requests[3].messages.at(-1).results[0].output, "Found.");
  assert.deepEqual(
    all("call_finished").map(({ agent }) => agent !== undefined),
    [true, false],
  );
});

test("it is held to the role that it is given", async () => {
  assert.deepEqual((await play([delegate("reviewer"), calls(["write"]), found, done])).endings(), [
    "denied",
    "ok",
  ]);
});

test("no role takes it past its parent, or spares it a question that its parent would get", async () => {
  assert.deepEqual(
    (
      await play([delegate("developer"), calls(["write"]), found, done], { role: "clerk" })
    ).endings(),
    ["denied", "ok"],
  );
  assert.deepEqual((await play([delegate("boss"), calls(["send"]), found, done])).endings(), [
    "denied",
    "ok",
  ]);
});

test("sub-agents go two deep and no further", async () => {
  const { endings } = await play([delegate(), delegate(), delegate(), found, found, done]);
  assert.deepEqual(endings(), ["too_deep", "ok", "ok"]);
});

test("a sub-agent that stops short is a failed call, and it spends its parent's budget", async () => {
  const work = Array.from({ length: 30 }, (_, n) => calls(["look", { n }]));
  const { endings, reason } = await play([delegate(), ...work], { tokenBudget: 2000 });
  assert.deepEqual([endings().at(-1), reason], ["budget", "budget"]);
});

test("a question about its call is not one that its parent can answer", async () => {
  const seen = [];
  const ask = async () => ({ approved: seen.push(harness.session().pending()) > 0 });
  const script = [delegate(), calls(["send"]), found, done];
  const { harness, endings } = setUp({
    ask,
    script,
    tools: [tool("send", { risk: "L3" })],
    extensions: [subAgents(["developer"])],
  });
  await harness.run("go");
  assert.deepEqual([seen, endings()], [[[]], ["ok", "ok"]]);
});

test("a sub-agent that stops short hands back what it said and did", async () => {
  const script = [
    delegate(),
    { text: "It is the rounding.", ...calls(["write", { path: "a.txt" }]) },
    calls(["look"]),
    done,
  ];
  const { all } = await play(script, { maxTurns: 2 });
  assert.match(
    all("call_finished").at(-1).output,
    /max_turns.*rounding.*call: write .*a\.txt.*write ok: done/s,
  );
});

test("a replay holds a sub-agent's helper to the roles of both", async () => {
  const script = [delegate("boss"), delegate("developer"), calls(["write"]), found, found, done];
  const settings = { roles: { boss: { tools: ["delegate"] } } };
  const { events } = await play(script, settings);
  const { harness } = await play([done], settings);
  const verdicts = (await replay(events, harness)).map(({ was, now }) => `${was} ${now.verdict}`);
  assert.deepEqual(verdicts, ["allow allow", "allow allow", "deny deny"]);
});

test("an interrupt of the parent reaches the sub-agent's tool", async () => {
  const stop = new AbortController();
  let isToolInterrupted = false;
  function run(_, { signal }) {
    stop.abort();
    isToolInterrupted = signal.aborted;
  }
  const script = [delegate(), calls(["look"]), found, done];
  const extensions = [subAgents(["developer"])];
  const { harness } = setUp({ tools: [tool("look", { run })], script, extensions });
  await harness.run("go", { signal: stop.signal });
  assert.deepEqual({ isToolInterrupted }, { isToolInterrupted: true });
});
