/** The checks and hints of stage 6. */
import {
  check,
  flagged,
  NO_STOCK,
  ORDER,
  odd,
  please,
  prompted,
  REFUND,
  type Stage,
  stock,
  typed,
} from "../check.ts";
import { prints, runs } from "../expect.ts";
import { ends, refused, reports } from "../expect-events.ts";
import { tells } from "../expect-model.ts";

const refund = (amount: number): string => REFUND.replace("80", String(amount));

const LARGE = stock(', "count": 5000');
const OTHER_LINES = ["no", "yes", "y", "", "/approved", "do not /approve"];

export const permissions: Stage = {
  title: "Permissions",
  page: "6-permissions.md",
  begins: "Answer",
  hints: [
    "Collect the verdicts of both links in a list before you decide anything.",
    'Look in that list for a "deny" first, and then for an "ask". Call each link inside try, and count an error as "deny".',
    'Read the answer from the same iterator as your main loop. Run the call only if the line is exactly "/approve", and remember nothing about it.',
  ],
  checks: [
    check(
      "6.1",
      "L1 and L2 calls run with no question, and so does echo",
      typed('echo {"text": "hi"}', ORDER, NO_STOCK),
      runs(ORDER, NO_STOCK),
    ),
    check(
      "6.1",
      "an L3 call and a tool with no risk need approval",
      typed(refund(10), "/reject", "close_shop {}", "/reject"),
      runs(),
    ),
    check(
      "6.4",
      "/approve runs one call, and the next needs its own",
      typed(
        REFUND,
        "/approve",
        REFUND,
        "/reject",
        "close_shop {}",
        "/approve",
        "close_shop {}",
        "/reject",
      ),
      runs(REFUND, "close_shop {}"),
    ),
    check(
      "6.4",
      "the call is shown, and the end of the input refuses it",
      prompted(please(refund(37))),
      runs(),
      prints("refund"),
      prints("4812"),
      prints("37"),
    ),
    check("6.4", "/reject ends the question", typed(REFUND, "/reject", ORDER), runs(ORDER)),
    check(
      "6.4",
      "no other line approves",
      typed(...OTHER_LINES.flatMap((line, index) => [refund(index + 1), line, "/reject"])),
      runs(),
    ),
    check(
      "6.4",
      "each of the model's calls needs its own approval",
      prompted(please(refund(10), refund(20), refund(30)), "/reject", "/approve", "/reject"),
      runs(refund(20)),
      tells(2, "Refunded"),
    ),
    check(
      "6.2",
      "a policy can ask about an L1 or L2 call, or allow it",
      odd(typed(LARGE, "/reject", "read_mail {}", "/reject", LARGE, "/approve", "wave {}")),
      runs(LARGE, "wave {}"),
    ),
    check(
      "6.2",
      "a policy that throws denies",
      odd(typed(REFUND.replace("4812", "9"), "/approve", "read_meter {}", "/approve", ORDER)),
      runs(ORDER),
    ),
    check(
      "6.6",
      "deny beats allow, and deny beats ask",
      odd(typed("read_diary {}", "/approve", refund(800), "/approve")),
      runs(),
    ),
    {
      ...check("6.6", "ask beats allow", odd(typed("give_gift {}", "/reject")), runs()),
      notForBridle: true,
    },
    check(
      "6.3",
      "a denial gives its reason, and asks nobody",
      typed(refund(800), ORDER),
      runs(ORDER),
      prints("only $80 was paid"),
    ),
    check(
      "6.3",
      "the model gets the reason too",
      prompted(please(refund(800))),
      runs(),
      tells(1, "only $80 was paid"),
    ),
    check(
      "6.5",
      "/approve is not kept for a later call, and repeats no earlier one",
      typed(
        "/approve",
        refund(10),
        "/reject",
        "/approve",
        refund(20),
        "/approve",
        "/approve",
        refund(30),
      ),
      runs(refund(20)),
    ),
    check(
      "6.7",
      "nobody is asked about a call that the validator refuses",
      typed('refund {"order": 4812}', ORDER),
      runs(ORDER),
    ),
    check(
      "6.7",
      "a denied or rejected call never starts",
      flagged("--json", typed(refund(800), REFUND, "/reject")),
      reports(refused("refund"), refused("refund")),
      ends("refused", "refused"),
    ),
  ],
};
