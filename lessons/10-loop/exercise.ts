import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/loop/loop.ts",
  write: ["runLoop"],
  test: "test/loop/loop.test.ts",
  hints: [
    "Keep one variable, ending, and loop until it is set. Each of actOn, interruption, the stops and takeTurn gives an ending or nothing.",
    'The order in one round: act on run.turn if there is one; then interruption(signal); then stopped(session, loop); then takeTurn. "??=" reads well here.',
    'Wrap the loop in a try: a throw is { reason: "model_error", detail: messageOf(error) }. The result is { text: textOf(run.turn?.blocks ?? []), ...ending }.',
  ],
  introduces: [
    "loop/loop.ts",
    "loop/model.ts",
    "loop/stops.ts",
    "governance/steps/repetition.ts",
    "models/scripted.ts",
  ],
} satisfies Exercise;
