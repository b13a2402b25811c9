/** The checks and hints of stage 5. */
import {
  check,
  DOWN,
  flagged,
  ORDER,
  odd,
  please,
  prompted,
  QUESTION,
  type Stage,
  stock,
  typed,
  UP,
} from "../check.ts";
import { type Expectation, printed } from "../expect.ts";
import { ends, eventsOf, hasIds, ran, refused, reports } from "../expect-events.ts";

const MIXED = flagged("--json", prompted(UP, UP, please(ORDER, UP), DOWN, QUESTION));
const BAD = ["launch_rocket {}", "get_order {oops}", stock("")];
const ENDINGS = flagged(
  "--json",
  odd(typed("read_log {}", "ring_bell {}", DOWN, "print_label {}", ...BAD)),
);

const aroundTheTool: Expectation = {
  expected: "The line (shout is running) comes after call_started, and before call_finished.",
  holds({ output }) {
    const [before = "", after = ""] = output.split("(shout is running)");
    const has = (text: string, type: string): boolean =>
      eventsOf(text).some((event) => event.type === type);
    return has(before, "call_started") && has(after, "call_finished");
  },
  actual: printed,
};

export const events: Stage = {
  title: "Events",
  page: "5-events.md",
  begins: "Event",
  hints: [
    "Keep a list of listeners and a function `emit`. With --json, add a listener that prints JSON.stringify(event).",
    "Let the function that runs a call return a status beside the text. Do not guess the status from the text.",
    "Wrap that function in another, which emits call_proposed before it and call_finished after it. Then no early return can skip an event.",
  ],
  checks: [
    check(
      "5.3",
      "a call has three events, and the tool runs between the last two",
      flagged("--json", odd(typed("shout {}"))),
      aroundTheTool,
    ),
    check(
      "5.1",
      "each event has its tool, and each call has an id of its own",
      MIXED,
      reports(
        ran("call_bank"),
        ran("call_bank"),
        ran("get_order"),
        ran("call_bank"),
        ran("call_bank"),
        ran("get_order"),
      ),
      hasIds("call_1", "call_2", "call_3"),
    ),
    check(
      "5.3",
      "a refused call is proposed and finishes, but never starts",
      ENDINGS,
      reports(
        ran("read_log"),
        ran("ring_bell"),
        ran("call_bank"),
        ran("print_label"),
        refused("launch_rocket"),
        refused("get_order"),
        refused("set_stock"),
      ),
    ),
    check(
      "5.2",
      "the status says whether the tool returned, threw or did not run",
      ENDINGS,
      ends("ok", "ok", "error", "error", "refused", "refused", "refused"),
    ),
    check(
      "5.3",
      "the model's refused calls have events too",
      flagged("--json", prompted(please(...BAD))),
      reports(refused("launch_rocket"), refused("get_order"), refused("set_stock")),
    ),
    check("5.4", "without --json, no event is printed", typed(ORDER), reports()),
  ],
};
