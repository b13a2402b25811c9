/** The checks and hints of stage 2. */
import {
  check,
  DOWN,
  flagged,
  NO_STOCK,
  ORDER,
  odd,
  please,
  prompted,
  QUESTION,
  SLOW,
  SLOW_ENDS,
  type Stage,
  typed,
  UP,
} from "../check.ts";
import { prints, runs, runsInOrder } from "../expect.ts";
import {
  asksModel,
  hasPrompts,
  keepsReplies,
  namesModel,
  offersShop,
  result,
  tells,
} from "../expect-model.ts";

const ASKED = { ...prompted(QUESTION), model: "other-2.5" };
const ALOUD = prompted(`Think aloud. ${please(ORDER)}`);
const ENDLESS = "Read every order.";
const PROMPTS = ["Hello", "echo is a strange name.", "Is this {a} call?"];

export const loop: Stage = {
  title: "The loop",
  page: "2-loop.md",
  begins: "Message",
  hints: [
    "Run --try with --raw, and compare your requests with those on the page.",
    "Make one function that takes a call and returns its result as a string, and never throws. Use it for typed calls and for the model's.",
    "For each prompt: add the user's message, and count turns from 1. In each turn: ask, add the reply, and stop if it has no call. Otherwise await each call in a for loop, and add its result.",
  ],
  checks: [
    check(
      "2.2",
      "the request has the model's name, the prompt and the tools",
      ASKED,
      hasPrompts(QUESTION),
      namesModel("other-2.5"),
      offersShop,
    ),
    check("2.3", "the model's call runs", ASKED, runs(ORDER)),
    check("2.4", "the result goes back to the model", ASKED, tells(1, "headphones")),
    check(
      "2.5",
      "the answer is printed, and ends the loop",
      ASKED,
      asksModel(2),
      prints("I was told"),
    ),
    check(
      "2.1",
      "a typed call is not a prompt",
      prompted(UP, "call_bank", "get_ordr {}"),
      asksModel(0),
      runs(UP, "call_bank {}"),
    ),
    check(
      "2.1",
      "every other line is a prompt, unless it is blank",
      prompted("", ...PROMPTS),
      hasPrompts(...PROMPTS),
    ),
    check(
      "2.1",
      "without --model, no line is a prompt",
      typed("launch_rocket", ORDER),
      prints("launch_rocket"),
      runs(ORDER),
    ),
    check("2.3", "a message can have both text and calls", ALOUD, runs(ORDER), keepsReplies),
    check("2.5", "an empty list of calls is no call", ALOUD, asksModel(2), prints("I was told")),
    check(
      "2.3",
      "a turn's calls run one after another",
      odd(prompted(please(SLOW, NO_STOCK, UP))),
      runsInOrder(SLOW, SLOW_ENDS, NO_STOCK, UP),
    ),
    check(
      "2.4",
      "each call gets a result, even one that goes wrong or returns nothing",
      odd(prompted(please(DOWN, "launch_rocket {}", "get_order {oops}", "ring_bell {}", ORDER))),
      tells(1, "the bank is down"),
      tells(2, "launch_rocket"),
      result(3, "is not empty", (text) => text !== ""),
      tells(5, "headphones"),
      runs(DOWN, "ring_bell {}", ORDER),
    ),
    check(
      "2.5",
      "the conversation goes on across prompts, with the model's answers",
      prompted(QUESTION, UP, "What happened?"),
      tells(1, "headphones"),
      hasPrompts(QUESTION, "What happened?"),
      keepsReplies,
    ),
    check(
      "2.6",
      "--max-turns stops a model that never ends",
      flagged("--max-turns 3", prompted(ENDLESS)),
      asksModel(3),
    ),
    check(
      "2.6",
      "the last turn's calls get results, and each prompt counts its own turns",
      flagged("--max-turns 2", prompted(ENDLESS, ENDLESS)),
      asksModel(4),
    ),
    check("2.6", "there is a limit without the flag too", prompted(ENDLESS, UP)),
  ],
};
