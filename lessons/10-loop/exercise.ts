import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/loop/loop.ts",
  write: ["runLoop"],
  test: "test/loop/loop.test.ts",
  hints: [
    "Keep one variable, ending, and loop until it is set. Each of actOnTurn, firstStop and askModel resolves with an ending or undefined. Give each of them the signal.",
    'Call actOnTurn once before the loop. Then each round is: firstStop(loop.stops, session, signal), askModel, actOnTurn. "??=" reads well here.',
    'Wrap it all in a try, and return endRun(session, ending). After a throw the ending is interruption(signal), or else { reason: "model_error", detail: messageOf(error) }.',
  ],
  introduces: [
    "loop/loop.ts",
    "loop/ask-model.ts",
    "loop/dispatch.ts",
    "loop/model.ts",
    "loop/stops.ts",
    "governance/steps/repetition.ts",
    "models/scripted.ts",
  ],
} satisfies Exercise;
