/** The checks and hints of stage 8. */
import {
  check,
  flagged,
  NO_STOCK,
  ORDER,
  odd,
  please,
  prompted,
  QUESTION,
  type Stage,
} from "../check.ts";
import { type Expectation, runs } from "../expect.ts";
import { hasPrompts, keepsReplies, result, tells } from "../expect-model.ts";
import type { Start } from "../observe.ts";

const session = (name: string, ...lines: string[]): Start =>
  flagged(`--session ${name}`, prompted(...lines));
const killed = (...lines: string[]): Start => ({ ...session("monday", ...lines), dies: true });

const UNSURE = /\b(may|unknown)\b/i;
const PAY = "pay_supplier {}";
const WHAT = "What happened?";
const ASKED = session("monday", QUESTION);
const BACK = session("monday", WHAT);
const BUSY = please(NO_STOCK, PAY, ORDER);
const CRASH = [killed(QUESTION, BUSY), BACK];

function mayHaveRun(call: number): Expectation {
  return result(call, 'has the word "may" or "unknown"', (text) => UNSURE.test(text));
}

function didNotRun(call: number): Expectation {
  const what = 'says that the call did not run, with neither "may" nor "unknown"';
  return result(call, what, (text) => text.trim() !== "" && !UNSURE.test(text));
}

export const journal: Stage = {
  title: "The journal",
  page: "8-journal.md",
  begins: "openSession",
  hints: [
    "Add every message through one function, which also emits an event. A listener can then store each event with appendFileSync.",
    "At the start, read the old events first, and add the listener after that. Otherwise you store the old events again.",
    "For each call with no result, find its last event and choose the text from that. Add the result through your one function, so that it is stored too.",
  ],
  checks: [
    check(
      "8.2",
      "the same name continues the whole conversation",
      [ASKED, session("monday", "Hello."), BACK],
      hasPrompts(QUESTION, "Hello.", WHAT),
      keepsReplies,
      tells(1, "headphones"),
      runs(ORDER),
    ),
    check("8.2", "another name starts empty", [ASKED, session("tuesday", WHAT)], hasPrompts(WHAT)),
    check(
      "8.2",
      "a start with no name is empty",
      [prompted(QUESTION), prompted(WHAT)],
      hasPrompts(WHAT),
    ),
    check(
      "8.1",
      "the session is stored in the current folder",
      [ASKED, { ...BACK, elsewhere: true }],
      hasPrompts(WHAT),
    ),
    check("8.1", "a kill loses nothing", CRASH, hasPrompts(QUESTION, BUSY, WHAT)),
    check("8.3", "after a kill, no call runs", CRASH, runs(ORDER, NO_STOCK, PAY)),
    check(
      "8.4",
      "each result says how far its call had come",
      CRASH,
      tells(2, "is now 0"),
      mayHaveRun(3),
      didNotRun(4),
    ),
    check(
      "8.3",
      "the new results are still there at the start after that",
      [killed(please(PAY, ORDER)), BACK, BACK],
      runs(PAY),
      mayHaveRun(1),
      didNotRun(2),
    ),
    check(
      "8.3",
      "a typed call is not one of the model's",
      [killed(QUESTION, PAY), BACK],
      runs(ORDER, PAY),
    ),
    check(
      "8.4",
      "a call that was only proposed did not run",
      [killed(please("trip_fuse {}")), BACK].map(odd),
      runs(),
      didNotRun(1),
    ),
    check(
      "8.4",
      "a call that had just finished keeps its result",
      [killed(please("sell {}")), BACK].map(odd),
      runs("sell {}"),
      tells(1, "Receipt 7731"),
    ),
  ],
};
