import assert from "node:assert/strict";
import { test } from "node:test";
import { createKernel } from "../../../src/kernel/kernel.ts";
import { State } from "../../../src/kernel/record/state.ts";

const of = { callId: "c-1", tool: "t" };
const PROPOSED = { type: "call_proposed", ...of, arguments: "{}", by: "user" };
const ASKED = { type: "approval_requested", ...of, input: {}, step: "s", reason: "", preview: "" };
const YES = { type: "approval_answered", ...of, approved: true, by: "user" };
const NO = { ...YES, approved: false };
const STARTED = { type: "call_started", ...of, risk: "L3", idempotent: false };
const POSTPONED = { type: "call_postponed", ...of, reason: "" };

function after(...events) {
  const session = createKernel({}).open("s");
  for (const event of [PROPOSED, ...events]) session.emit(event);
  return session;
}
const lifeIn = ({ open }) => open.get("c-1").life;

test("each event moves a call to its next stage", () => {
  for (const [events, stage] of [
    [[], "proposed"],
    [[ASKED], "waiting"],
    [[ASKED, YES], "approved"],
    [[ASKED, NO], "rejected"],
    [[ASKED, YES, STARTED], "started"],
    [[ASKED, YES, POSTPONED], "waiting"],
  ]) {
    assert.equal(lifeIn(after(...events).state).stage, stage);
  }
});

test("a postponed call loses its approval", () => {
  assert.equal(lifeIn(after(ASKED, YES, POSTPONED).state).approval, undefined);
});

test("an illegal live move throws, and changes nothing", () => {
  const session = after(ASKED, NO);
  const { lastSeq } = session.state;
  for (const event of [YES, STARTED, ASKED, PROPOSED]) {
    assert.throws(() => session.emit(event), /cannot happen to a call that is rejected/);
  }
  assert.deepEqual([lifeIn(session.state).stage, session.state.lastSeq], ["rejected", lastSeq]);
  assert.throws(() => after().emit(YES), /proposed/);
});

test("a stored move has happened, so it is folded even if it is illegal today", () => {
  const state = new State();
  for (const event of [PROPOSED, ASKED, NO, STARTED]) state.apply(event);
  assert.equal(lifeIn(state).stage, "started");
});
