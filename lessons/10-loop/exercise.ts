import type { Exercise } from "../course/lessons.ts";

export default {
  file: "src/kernel/loop/loop.ts",
  write: ["runLoop"],
  test: "test/kernel/loop/loop.test.ts",
  hints: [
    'Keep one variable, ending, and loop until it is set. actOnTurn and stopFor resolve with an ending or undefined. askModel resolves with an ending or "answered".',
    "Call actOnTurn once before the loop. Then each round is: stopFor, askModel if there was no ending, and actOnTurn if the model answered.",
    'Wrap it all in a try, and return endRun(run.session, ending). After a throw the ending is interruption(run.signal), or else { reason: "model_error", detail: messageOf(error) }.',
  ],
  introduces: ["governance/repetition/"],
} satisfies Exercise;
