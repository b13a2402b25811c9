import assert from "node:assert/strict";
import { test } from "node:test";
import { timeline } from "../../../src/cli/commands/timeline.ts";

test("the log shows the input that a person approved in place of the proposed one", () => {
  const answer = { type: "approval_answered", at: 0, callId: "c-1", approved: true, by: "staff" };
  assert.match(timeline([answer]), /approved by staff$/);
  assert.match(timeline([{ ...answer, input: { hours: 2 } }]), /staff, changed to \{"hours":2\}$/);
});
