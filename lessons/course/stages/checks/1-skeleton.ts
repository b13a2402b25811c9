/** The checks and hints of stage 1. */
import {
  check,
  DOWN,
  flagged,
  ORDER,
  odd,
  SLOW,
  SLOW_ENDS,
  type Stage,
  typed,
  UP,
} from "../check.ts";
import { type Expectation, printed, prints, printsJson, runs, runsInOrder } from "../expect.ts";

const ECHO = typed('echo {"text": "say \\"a  b\\""}');
const BRACES = 'set_stock {"item": "a {b} c", "count": 1}';
const RESULTS = odd(typed("list_items {}", "count_coins {}", "ring_bell {}", ORDER));
const UNKNOWN = "launch_rocket {}";

const wordsOf = (text: string): string[] => text.match(/\p{L}+/gu) ?? [];

/** The wording is free, so the first start shows what this program says about an unknown tool. */
const noUnknownTool: Expectation = {
  expected: "The blank lines do not get the message about an unknown tool.",
  holds({ outputs: [first = ""], output }) {
    const messages = first
      .split("\n")
      .filter((line) => line.includes("launch_rocket") && !line.includes(UNKNOWN))
      .map((line) => wordsOf(line.replaceAll("launch_rocket", "")).join(" "));
    const lines = output.split("\n").map((line) => wordsOf(line).join(" "));
    return !messages.some((message) => message.includes(" ") && lines.includes(message));
  },
  actual: printed,
};

const saysMore: Expectation = {
  expected: "The second start prints a message that the first did not.",
  holds: ({ outputs: [first = ""], output }) =>
    wordsOf(output).some((word) => !wordsOf(first).includes(word)),
  actual: printed,
};

export const skeleton: Stage = {
  title: "The skeleton",
  page: "1-skeleton.md",
  begins: "Input",
  hints: [
    "Begin with a loop that prints each line back. Then split the line, and then look up the tool.",
    "The name ends at the first space. All the rest is the JSON, which can have spaces of its own.",
    "Keep the tools in a Map. Put JSON.parse and `await tool.run(input)` inside try. JSON.parse also accepts null, numbers and lists, so test what it returns.",
  ],
  checks: [
    check("1.7", "the program ends when its input ends", ECHO),
    check("1.3", "echo prints its text", ECHO, prints('say "a  b"')),
    check("1.4", "the tools of --tools run", typed(UP), runs(UP)),
    check(
      "1.4",
      "another file gives other tools, and other flags are ignored",
      flagged("--max-turns 3 --json", odd(typed("wave {}"))),
      runs("wave {}"),
    ),
    check("1.4", "the flag may be left out", { ...ECHO, tools: "none" }, prints('say "a  b"')),
    check(
      "1.2",
      "the JSON can have spaces and braces, or be left out",
      typed(BRACES, "call_bank"),
      runs(BRACES, "call_bank {}"),
    ),
    check(
      "1.5",
      "a result that is not a string is printed as JSON",
      RESULTS,
      printsJson('["pens","ink"]'),
      prints("90210"),
      printsJson('{"item":"headphones","paid":80}'),
    ),
    check(
      "1.1",
      "a line ends before the next begins",
      odd(typed(SLOW, ORDER)),
      runsInOrder(SLOW, SLOW_ENDS, ORDER),
    ),
    check(
      "1.1",
      "blank lines are skipped",
      [typed(UNKNOWN), typed("", "  ", ORDER)],
      runs(ORDER),
      noUnknownTool,
    ),
    check(
      "1.6",
      "an unknown tool or a tool that throws gets a message, and the next line works",
      odd(typed(UNKNOWN, "constructor {}", DOWN, "print_label {}", ORDER)),
      runs(DOWN, "print_label {}", ORDER),
      prints("launch_rocket"),
      prints("the bank is down"),
      prints("the paper is stuck"),
    ),
    check(
      "1.6",
      "arguments that are not a JSON object run nothing, and the next line works",
      typed(
        'call_bank {"down": oops}',
        "echo null",
        "call_bank null",
        "call_bank 5",
        "call_bank [1]",
        "call_bank []",
        ORDER,
      ),
      runs(ORDER),
    ),
    check(
      "1.6",
      "arguments that are not JSON get a message",
      [typed(), typed('call_bank {"down": oops}')],
      saysMore,
    ),
    check(
      "1.7",
      "only the line exit ends the program, even if the input stays open",
      { ...typed('echo {"text": "exit"}', "exit_shop {}", ORDER, "exit", UP), staysOpen: true },
      runs(ORDER),
    ),
  ],
};
