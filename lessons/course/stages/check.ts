/** What a check is, and the words that checks are written in. */
import type { Expectation } from "./expect.ts";
import type { Start } from "./observe.ts";

export interface Check {
  /** The stage and the number of the rule on its page, such as "2.6". */
  readonly rule: string;
  readonly name: string;
  readonly starts: readonly Start[];
  readonly expects: readonly Expectation[];
  /** Set if Bridle has another rule on purpose. The page says so. */
  readonly notForBridle?: boolean;
}

export interface Stage {
  readonly title: string;
  /** The file name of its page. */
  readonly page: string;
  /** The first declaration of its part of the solution. */
  readonly begins: string;
  readonly hints: readonly string[];
  readonly checks: readonly Check[];
}

export function check(
  rule: string,
  name: string,
  starts: Start | Start[],
  ...expects: Expectation[]
): Check {
  return { rule, name, starts: [starts].flat(), expects };
}

export const typed = (...lines: string[]): Start => ({ lines });
export const prompted = (...lines: string[]): Start => ({ lines, model: "scripted" });
export const flagged = (flags: string, start: Start): Start => ({
  ...start,
  flags: flags.split(" "),
});
export const odd = (start: Start): Start => ({ ...start, tools: "odd-tools.mjs" });

export const please = (...calls: string[]): string => `Please call ${calls.join(" and ")}`;
export const stock = (rest: string): string => `set_stock {"item": "pens"${rest}}`;

export const ORDER = 'get_order {"order": 4812}';
export const REFUND = 'refund {"order": 4812, "amount": 80}';
export const DOWN = 'call_bank {"down": true}';
export const UP = 'call_bank {"down": false}';
export const NO_STOCK = stock(', "count": 0');
export const SLOW = "count_slowly {}";
export const SLOW_ENDS = "(count_slowly ends)";
export const QUESTION = "What is in order 4812?";
