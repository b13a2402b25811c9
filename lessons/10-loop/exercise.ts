import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/kernel/loop/loop.ts",
  write: ["runLoop"],
  test: "test/kernel/loop/loop.test.ts",
  hints: [
    "Keep one variable, ending, and loop until it is set. Each of actOnTurn, firstStop and askModel resolves with an ending or undefined. Give each of them the signal.",
    'Call actOnTurn once before the loop. Then each round is: firstStop(loop.stops, session, signal), askModel, actOnTurn. "??=" reads well here.',
    'Wrap it all in a try, and return endRun(session, ending). After a throw the ending is interruption(signal), or else { reason: "model_error", detail: messageOf(error) }.',
  ],
  introduces: [
    "kernel/loop/loop.ts",
    "kernel/loop/ask-model.ts",
    "kernel/loop/dispatch.ts",
    "kernel/loop/model.ts",
    "kernel/loop/stops.ts",
    "governance/repetition/index.ts",
    "kernel/loop/scripted.ts",
  ],
} satisfies Exercise;
