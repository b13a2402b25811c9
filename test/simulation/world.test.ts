import assert from "node:assert/strict";
import { test } from "node:test";
import { scenarioOf } from "./scenario.ts";
import { play } from "./world.ts";

const SEEDS = Array.from({ length: 60 }, (_, index) => index + 1);
const playAll = async () => {
  const facts = [];
  for (const seed of SEEDS) facts.push(...(await play(scenarioOf(seed))));
  return facts;
};

test("a seed plays the same way each time, and the seeds reach all that the oracles read", async () => {
  const outline = (facts) => facts.map(({ kind, t, callId }) => `${kind} ${t} ${callId}`);
  const facts = await playAll();
  assert.deepEqual(outline(await playAll()), outline(facts));

  const wanted = [
    "start end cut policy passed asked answered request aborted fault setBack settled",
    "stop keyed defaulted flow_noted compacted call_set_aside",
  ].join(" ");
  const kinds = new Set(facts.map(({ kind }) => kind));
  assert.deepEqual(
    wanted.split(" ").filter((kind) => !kinds.has(kind)),
    [],
  );
});
