import assert from "node:assert/strict";
import { test } from "node:test";
import { governToolApproval } from "../../../src/wrap.ts";
import { answered, fresh, governed } from "./shapes.ts";

const resumed = { toolCallId: "a", messages: answered(true) };

test("the stricter of toolApproval and Bridle wins, in a map and in a function", async () => {
  const cases = [
    ["L3", undefined, "user-approval"],
    ["L3", "approved", "user-approval"],
    ["L3", "denied", "denied"],
    ["L1", "user-approval", "user-approval"],
    ["L1", "approved", "approved"],
    ["L1", undefined, undefined],
  ];
  for (const [risk, own, expected] of cases) {
    const { pay, session } = await governed({ risk });
    const toolCall = { toolName: "pay", toolCallId: "b", input: {} };
    assert.equal(await governToolApproval({ pay }, { pay: own }).pay({}, fresh), expected);
    assert.equal(
      await governToolApproval({ pay }, () => own)({ toolCall, messages: [] }),
      expected,
    );
    assert.equal(session.pending().length, expected === "user-approval" ? 2 : 0);
  }
});

test("a denial by toolApproval after a yes ends the call that waited", async () => {
  const { pay, session, ran } = await governed({});
  await pay.needsApproval({}, fresh);
  await governToolApproval({ pay }, { pay: "denied" }).pay({}, resumed);
  assert.deepEqual([session.pending(), ran], [[], []]);
});

test("a call that the loop never asked about is not run, and is not rejected", async () => {
  const { pay, ran } = await governed({});
  const { code, message } = await pay.execute({}, resumed);
  assert.deepEqual([code, ran], ["not_run", []]);
  assert.match(message, /governToolApproval/);
});

test("tools that are not governed are a mistake", () => {
  assert.throws(() => governToolApproval({ pay: {} }, {}), /no governed tool/);
});
