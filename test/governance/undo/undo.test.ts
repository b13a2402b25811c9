import assert from "node:assert/strict";
import { test } from "node:test";
import { boom, setUp, tool } from "../../support/harness.ts";

test("a tool's own undo takes the pipeline, and stays due until it succeeds", async () => {
  const book = tool("book", {
    risk: "L2",
    run: (input, { undoWith }) => undoWith("cancel", input),
  });
  const cancel = tool("cancel", { risk: "L2", run: (_, __, count) => count === 1 && boom() });
  const session = setUp({ tools: [book, cancel] }).harness.session();
  for (const n of [1, 2]) await session.call("book", { n });
  for (const _ of [1, 2, 3]) await session.undo();
  assert.deepEqual(cancel.ran, [{ n: 2 }, { n: 2 }, { n: 1 }]);
});

test("an undo that waits for approval is not proposed twice", async () => {
  const book = tool("book", {
    risk: "L2",
    run: (input, { undoWith }) => undoWith("cancel", input),
  });
  const session = setUp({ tools: [book, tool("cancel", { risk: "L3" })] }).harness.session();
  await session.call("book");
  assert.deepEqual(
    [(await session.undo()).status, (await session.undo()).status],
    ["waiting", "refused"],
  );
});

test("a declared undo outlasts a fallback and a step's own outcome, and runs once", async () => {
  const declare = (_, { undoWith }) => undoWith("back", {});
  const shaky = { idempotent: true, retries: 0, fallback: "spare" };
  const back = tool("back", { risk: "L2" });
  const tools = [
    tool("plain", { risk: "L2", run: declare }),
    tool("shaky", { risk: "L2", ...shaky, run: (...call) => declare(...call).then(boom) }),
    tool("spare"),
    back,
  ];
  const afresh = async (call, next) => ({ status: "ok", output: (await next(call)).output });
  const { harness } = setUp({ tools, steps: [afresh] });
  const parent = harness.session("parent");
  const helper = harness.session("helper", { parent: "parent" });
  for (const name of ["plain", "shaky"]) {
    await helper.call(name);
    assert.equal((await parent.undo()).status, "ok", name);
    assert.match((await helper.undo()).output, /nothing to undo/);
  }
  assert.equal(back.ran.length, 2);
});
