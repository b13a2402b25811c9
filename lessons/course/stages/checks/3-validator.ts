/** The checks and hints of stage 3. */
import {
  check,
  NO_STOCK,
  ORDER,
  odd,
  please,
  prompted,
  type Stage,
  stock,
  typed,
} from "../check.ts";
import { neverRuns, runs } from "../expect.ts";
import { tells } from "../expect-model.ts";

const weigh = (...each: string[]): string[] => each.map((input) => `weigh {${input}}`);
const counts = (...each: string[]): string[] => each.map((count) => stock(`, "count": ${count}`));

const EMPTY = [NO_STOCK, 'set_stock {"item": "", "count": 1}', "weigh {}"];
const RIGHT = weigh('"kilos": 1.5', '"kilos": 2, "label": "7", "fragile": false');
const WRONG = [
  ...counts('"many"', "1.5", "null"),
  'get_order {"order": false}',
  'set_stock {"item": {"a": 1}, "count": 1}',
  ...weigh('"kilos": "heavy"', '"fragile": "perhaps"', '"kilos": 1, "label": {"a": 1}'),
];
const NEARLY = [
  ...counts('"3"'),
  ...weigh(
    '"kilos": "2"',
    '"kilos": true',
    '"label": 5',
    '"label": 0',
    '"label": null',
    '"label": ["a"]',
  ),
  ...weigh('"fragile": "true"', '"fragile": 1', '"fragile": 0'),
];
const LOWEST = [...weigh('"kilos": 0.5'), 'get_order {"order": -1}'];

export const validator: Stage = {
  title: "The validator",
  page: "3-validator.md",
  begins: "TYPES",
  hints: [
    "Write a function that takes the arguments and the schema, and returns a list of problems. Call it in the one place where tools run.",
    "Go through `required` to find what is missing. Then go through the arguments to find what is unknown or wrong.",
    "0, false and an empty string are values. Use Object.hasOwn for presence, Number.isInteger for integers, and `minimum !== undefined`.",
  ],
  checks: [
    check(
      "3.1",
      "a call that lacks a required argument is refused",
      typed(stock(""), 'set_stock {"count": 1}', "get_order", ORDER),
      runs(ORDER),
    ),
    check(
      "3.1",
      "0 and an empty string are present, and other arguments may be left out",
      odd(typed(...EMPTY)),
      runs(...EMPTY),
    ),
    check(
      "3.2",
      "an unknown argument is refused",
      odd(
        typed(
          stock(', "count": 3, "dry_run": true'),
          ...weigh('"constructor": 1', '"dry_run": false'),
          'ring_bell {"loud": true}',
          ORDER,
        ),
      ),
      runs(ORDER),
    ),
    check(
      "3.3",
      "a value of the wrong type is refused, and one of the right type is not",
      odd(typed(...WRONG, ...RIGHT)),
      runs(...RIGHT),
    ),
    check(
      "3.3",
      "a value that only looks right does not reach the tool",
      odd(typed(...NEARLY)),
      neverRuns(...NEARLY),
    ),
    check(
      "3.4",
      "a value below the minimum is refused, and the minimum itself is not",
      odd(typed(...counts("-5", "-1"), ...weigh('"kilos": 0.4', '"kilos": 0'), ...LOWEST)),
      runs(...LOWEST),
    ),
    check(
      "3.5",
      "the model's calls are refused too, and the message names the argument",
      prompted(
        please(stock(""), stock(', "count": 3, "dry_run": true'), ...counts('"many"', "-5")),
      ),
      runs(),
      tells(1, "count"),
      tells(2, "dry_run"),
      tells(3, "count"),
      tells(4, "count"),
    ),
    check(
      "3.5",
      "echo has a schema too",
      prompted(please('echo {"text": {"a": 1}}', 'echo {"text": "a", "loud": true}')),
      tells(1, "text"),
      tells(2, "loud"),
    ),
  ],
};
