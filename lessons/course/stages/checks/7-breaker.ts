/** The checks and hints of stage 7. */
import {
  check,
  DOWN,
  flagged,
  ORDER,
  odd,
  please,
  prompted,
  type Stage,
  typed,
  UP,
} from "../check.ts";
import { runs } from "../expect.ts";
import { ends, ran, refused, reports } from "../expect-events.ts";
import type { Start } from "../observe.ts";

const skip = (seconds: number): string => `skip_time {"seconds": ${seconds}}`;
const timed = (...lines: string[]): Start => ({ lines, stopsClock: true });

const INVALID = 'call_bank {"down": "perhaps"}';
const STUCK = "print_label {}";
const TWICE = [DOWN, DOWN];
const THRICE = [DOWN, DOWN, DOWN];
const LOG = Array.from({ length: 4 }, () => "read_log {}");
const REJECTED = ["read_mail {}", "/reject"];

export const breaker: Stage = {
  title: "The breaker",
  page: "7-breaker.md",
  begins: "ERRORS_TO_OPEN",
  hints: [
    "Keep a Map from a tool's name to two numbers: its errors in a row, and the time until which it is refused.",
    "Look at the time just before the tool runs. Change the two numbers only after the tool has really run.",
    "A success sets the count to 0. An error adds 1, and sets the time if the count is 3 or more. The probe then needs no code of its own.",
  ],
  checks: [
    check(
      "7.1",
      "three errors in a row stop that tool, and no other",
      typed(...THRICE, UP, ORDER),
      runs(...THRICE, ORDER),
    ),
    check(
      "7.1",
      "only a tool's own errors count, however far apart they are",
      odd(timed(DOWN, STUCK, STUCK, ...LOG, DOWN, skip(100), DOWN, UP)),
      runs(...THRICE, STUCK, STUCK, ...LOG, skip(100)),
    ),
    check(
      "7.1",
      "the model's calls and typed calls share the breaker",
      prompted(DOWN, please(DOWN), DOWN, please(UP), UP),
      runs(...THRICE),
    ),
    check(
      "7.2",
      "a success resets the count",
      typed(...TWICE, UP, ...TWICE, UP),
      runs(...TWICE, UP, ...TWICE, UP),
    ),
    check(
      "7.2",
      "a refused call does not add to the count",
      odd(
        typed(
          ...TWICE,
          INVALID,
          "call_bank {oops}",
          UP,
          ...REJECTED,
          ...REJECTED,
          ...REJECTED,
          "read_mail {}",
          "/approve",
        ),
      ),
      runs(...TWICE, UP, "read_mail {}"),
    ),
    check(
      "7.2",
      "a refused call does not reset the count",
      typed(...TWICE, INVALID, DOWN, UP),
      runs(...THRICE),
    ),
    check(
      "7.3",
      "an open breaker refuses calls, so they never start",
      flagged("--json", typed(...THRICE, UP)),
      reports(...THRICE.map(() => ran("call_bank")), refused("call_bank")),
      ends("error", "error", "error", "refused"),
    ),
    check(
      "7.3",
      "the tool is refused until 60 seconds after the third error",
      timed(DOWN, skip(20), ...TWICE, skip(59), UP),
      runs(...THRICE, skip(20), skip(59)),
    ),
    check(
      "7.3",
      "the tool runs again after 60 seconds",
      timed(...THRICE, skip(61), UP),
      runs(...THRICE, skip(61), UP),
    ),
    check(
      "7.2",
      "a refused call does not make the cooldown longer",
      timed(...THRICE, skip(30), DOWN, skip(31), UP),
      runs(...THRICE, skip(30), skip(31), UP),
    ),
    check(
      "7.4",
      "after a good probe, calls run until three more errors in a row",
      timed(...THRICE, skip(61), UP, ...THRICE, UP),
      runs(...THRICE, skip(61), UP, ...THRICE),
    ),
    check(
      "7.4",
      "a probe that throws opens the breaker for another 60 seconds",
      timed(...THRICE, skip(61), INVALID, DOWN, DOWN, skip(59), DOWN, skip(2), UP),
      runs(...THRICE, skip(61), DOWN, skip(59), skip(2), UP),
    ),
  ],
};
