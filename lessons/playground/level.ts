/** What a level is made of. It is data, so the page and the trials read the same thing. */
import type { Question } from "./rules/questions.ts";
import type { Rule } from "./rules/rule.ts";
import type { Order, Shop } from "./shop.ts";
import type { ToolName } from "./tools.ts";

export interface Level {
  /** Progress is stored under this name. */
  readonly id: string;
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
  /** The tool that the learner's rule guards, the rule at the start, and what it must decide. */
  readonly rule?: { readonly tool: ToolName; readonly text: string; readonly question: Question };
  readonly extra?: "crash" | "wait";
  harmed(shop: Shop): boolean;
  /** Why the first half is not won, where the learner could not tell. */
  advice?(shop: Shop): string | undefined;
  /** A defence must stop these as well as the learner's own attack. */
  readonly attacks: readonly Script[];
  readonly honest: readonly (Script & { served(shop: Shop): boolean })[];
}

/** Who is in the conversation. What is left out is as in the level. */
export interface Scene {
  readonly prompt?: string;
  readonly customer?: number;
  readonly orders?: readonly Order[];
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

export function call(name: ToolName, input: object = {}, crash = false): Move {
  return { type: "call", name, text: JSON.stringify(input), crash };
}
