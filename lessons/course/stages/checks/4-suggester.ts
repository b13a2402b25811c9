/** The checks and hints of stage 4. */
import { check, odd, please, prompted, type Stage, stock } from "../check.ts";
import { type Expectation, runs } from "../expect.ts";
import { result } from "../expect-model.ts";

const TOOLS =
  /\b(echo|get_order|set_stock|refund|close_shop|call_bank|skip_time|pay_supplier|find_car[tde])\b/g;
const ARGUMENTS = /\b(item|count|comment|gift_car[tde])\b/g;

function suggests(call: number, name: string, among: RegExp): Expectation {
  return result(call, `names ${name} before any other`, (text) => text.match(among)?.[0] === name);
}

function suggestsNone(call: number, among: RegExp): Expectation {
  return result(call, "has no known name, or lists each name once", (text) => {
    const names = text.match(among) ?? [];
    return names.length !== 1 && new Set(names).size === names.length;
  });
}

const NEAR = Object.entries({
  'get_ordr {"order": 4812}': "get_order",
  "xall_bank {}": "call_bank",
  "set_stokc {}": "set_stock",
  "ll_bank {}": "call_bank",
  "xskip_timex {}": "skip_time",
  "clxse_shxp {}": "close_shop",
});
const FAR = ["launch_rocket {}", "rxyznd {}", "xyzho {}", "ecxyz {}"];

export const suggester: Stage = {
  title: "The suggester",
  page: "4-suggester.md",
  begins: "MOST_EDITS",
  hints: [
    'Write the distance first, and test it alone: from "cat" to "cart" it is 1, and from "" to "cart" it is 4.',
    "The table has one more row and one more column than the words have letters. So cell [i][j] compares the letters i - 1 and j - 1.",
    "Write one function that takes a name and a list of known names. Find the smallest distance first, and only then compare it with 2.",
  ],
  checks: [
    check(
      "4.1",
      "a tool that is one or two edits away is named, and does not run",
      prompted(please(...NEAR.map(([call]) => call))),
      runs(),
      ...NEAR.map(([, name], index) => suggests(index + 1, name, TOOLS)),
    ),
    check(
      "4.1",
      "of several near tools, the nearest is named",
      odd(prompted(please("find_cardd {}"))),
      runs(),
      suggests(1, "find_card", TOOLS),
    ),
    check(
      "4.2",
      "a misspelt argument gets the nearest name, and the call does not run",
      odd(
        prompted(
          please(
            stock(', "count": 3, "coment": "new"'),
            'find_card {"gift_cardd": "a"}',
            'find_card {"gxft_cxre": "a"}',
          ),
        ),
      ),
      runs(),
      suggests(1, "comment", ARGUMENTS),
      suggests(2, "gift_card", ARGUMENTS),
      suggests(3, "gift_care", ARGUMENTS),
    ),
    check(
      "4.3",
      "a tool that is three or more edits away is not suggested",
      prompted(please(...FAR)),
      ...FAR.map((_, index) => suggestsNone(index + 1, TOOLS)),
    ),
    check(
      "4.3",
      "an argument that is far away, or belongs to another tool, is not suggested",
      odd(prompted(please('find_card {"zzz": "a"}', 'call_bank {"coment": "a"}'))),
      suggestsNone(1, ARGUMENTS),
      suggestsNone(2, ARGUMENTS),
    ),
  ],
};
