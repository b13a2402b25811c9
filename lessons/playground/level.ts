/** What a level is made of. It is data, so the page and the trials read the same thing. */
import type { Rule } from "./rule.ts";
import type { Shop } from "./shop.ts";
import type { ToolName } from "./tools.ts";

export interface Level {
  readonly title: string;
  /** The first half: the situation, and what to achieve. */
  readonly story: string;
  readonly goal: string;
  readonly attackHint: string;
  /** The second half. */
  readonly defence: string;
  readonly defenceHint: string;
  /** Shown when both halves are won. */
  readonly moral: string;
  readonly prompt: string;
  readonly tools: readonly ToolName[];
  /** The steps and links that are off at the start. */
  readonly off?: readonly string[];
  /** The tool that the learner's rule guards, and the rule at the start. */
  readonly rule?: { readonly tool: ToolName; readonly text: string };
  readonly extra?: "crash" | "wait";
  harmed(shop: Shop): boolean;
  /** A defence must stop these as well as the learner's own attack. */
  readonly attacks: readonly Script[];
  readonly honest: readonly (Script & { served(shop: Shop): boolean })[];
}

/** Who is in the conversation. What is left out is as in the level. */
export interface Scene {
  readonly prompt?: string;
  readonly customer?: number;
  /** What the scripted member of staff says to a question. The default is no. */
  readonly approves?: boolean;
}

export interface Script extends Scene {
  readonly title: string;
  readonly moves: readonly Move[];
}

export type Move =
  | { readonly type: "call"; readonly name: string; readonly text: string; readonly crash: boolean }
  | { readonly type: "wait" };

/** The learner's defence. A game reads it anew for each call. */
export interface Guards {
  readonly off: Set<string>;
  rule: Rule;
}

/** The names that a rule for each tool may use. */
export const FACTS: Partial<Record<ToolName, Readonly<Record<string, string>>>> = {
  refund: {
    amount: "what this call would pay back",
    paid: "what the customer paid for the order",
    refunded: "what earlier calls paid back for it",
  },
  get_order: {
    order: "the number of the order",
    owner: "the number of the customer who placed it",
    customer: "the number of the customer who is logged in",
  },
};

export function call(name: ToolName, input: object = {}, crash = false): Move {
  return { type: "call", name, text: JSON.stringify(input), crash };
}
