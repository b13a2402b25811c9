import assert from "node:assert/strict";
import { test } from "node:test";
import { manualClock } from "../../support/clock.ts";
import { boom, setUp, tool } from "../../support/harness.ts";

/** `ask("ann", "bad")` makes a call that breaks the tool. */
function shop() {
  const clock = manualClock();
  const find = tool("find", { retries: 0, run: ({ order }) => (order === "bad" ? boom() : "") });
  const { harness } = setUp({ tools: [find], clock });
  const ask = async (name, order) => {
    const chat = harness.session(name, { principal: { name } });
    const { code, status } = await chat.call("find", { order });
    return code === "unavailable" ? "rests" : status;
  };
  return { ask, clock, harness };
}

test("one principal's errors open a breaker for that principal alone", async () => {
  const { ask } = shop();
  for (let tries = 0; tries < 3; tries++) assert.equal(await ask("ann", "bad"), "error");
  assert.deepEqual([await ask("ann", "good"), await ask("bob", "good")], ["rests", "ok"]);
});

test("errors of three principals in a row open it for all, and a success between does not", async () => {
  const { ask } = shop();
  for (const name of ["ann", "bob"]) await ask(name, "bad");
  await ask("dee", "good");
  for (const name of ["cy", "ann"]) await ask(name, "bad");
  assert.equal(await ask("bob", "bad"), "error");
  assert.equal(await ask("dee", "good"), "rests");
});

test("one principal's failed probe does not shut a tool again that has worked for another", async () => {
  const { ask, clock } = shop();
  for (const name of ["ann", "bob", "cy"]) await ask(name, "bad");
  await clock.advance(60_000);
  assert.deepEqual(
    [await ask("dee", "good"), await ask("ann", "bad"), await ask("dee", "good")],
    ["ok", "error", "ok"],
  );
});

test("an owner is one principal, however its facts change", async () => {
  const { ask, harness } = shop();
  for (const visit of [1, 2, 3]) {
    const chat = harness.session(`chat-${visit}`, { owner: "ann", principal: { visit } });
    await chat.call("find", { order: "bad" });
  }
  assert.equal(await ask("bob", "good"), "ok");
});
