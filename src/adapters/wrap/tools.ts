/**
 * Registers another library's tools with a harness. Such a tool needs its library's options, which
 * no journal can hold. So the loop lends a `run` to each call, for as long as it waits for the result.
 */

import type { Answer } from "../../kernel/outcome.ts";
import { didYouMean } from "../../kernel/suggest.ts";
import type { Tool } from "../../kernel/tool.ts";
import type { JsonObject } from "../../schema/values.ts";
import type { Harness } from "../../session/assemble.ts";
import { CANNOT_APPROVE, type Guarded } from "../../session/waiting.ts";

/** What Bridle must know about a tool, and its library has no field for. */
export interface Facts<Input = JsonObject>
  extends Omit<
    Tool<Input>,
    "name" | "description" | "inputSchema" | "run" | "fallback" | "undoFor"
  > {
  /** Where the call sends data or money: addresses, accounts, URLs. */
  sends?(input: Input): readonly string[];
}

export interface Loan {
  readonly run?: Tool["run"];
  /** What the program told its library about the call. */
  readonly own?: Answer;
}

/** What the loop has lent, by call id. */
export type Loans = Map<string, Loan>;

export const OWN_QUESTION: Answer = {
  verdict: "ask",
  reason: "the tool's own needsApproval says so",
};

const ELSEWHERE = "can run only inside its own library's loop. Call or approve it there.";

export function register(
  harness: Harness,
  tools: readonly Pick<Tool, "name" | "description" | "inputSchema">[],
  facts: Readonly<Record<string, Facts | undefined>>,
): Loans {
  const names = tools.map(({ name }) => name);
  const stray = Object.keys(facts).find((name) => !names.includes(name));
  if (stray !== undefined) {
    throw new Error(`There are facts for "${stray}", which is no tool.${didYouMean(stray, names)}`);
  }
  const loans: Loans = new Map();
  for (const { name, description, inputSchema } of tools) {
    const { sends, access, policy, ...others } = facts[name] ?? {};
    checkFacts(name, Object.keys(others), { sends, policy });
    const tool: Tool & Guarded = {
      ...others,
      ...{ name, description, inputSchema },
      access: sends ? (input) => ({ ...access?.(input), sends: sends(input) }) : access,
      async policy(input, asker) {
        const answer = await policy?.(input, asker);
        const own = loans.get(asker.callId)?.own;
        const isOpen = answer === undefined || answer?.verdict === "allow";
        return own && (isOpen || own.verdict === "deny") ? own : answer;
      },
      run(input, context) {
        const run = loans.get(context.callId)?.run;
        if (run) return run(input, context);
        throw new Error(`it ${ELSEWHERE}`);
      },
      [CANNOT_APPROVE]: (callId) =>
        willEnd(loans.get(callId)) ? undefined : `${name} ${ELSEWHERE}`,
    };
    harness.tools.register(tool);
  }
  return loans;
}

/** Whether the loop is here to run the call, or has denied it. */
function willEnd(loan: Loan | undefined): boolean {
  return loan?.run !== undefined || loan?.own?.verdict === "deny";
}

/** The registry checks the other facts. It never sees these two as they were written. */
function checkFacts(tool: string, others: readonly string[], functions: object): void {
  const typo = others.find((key) => didYouMean(key, Object.keys(functions)));
  const wrong = Object.entries(functions).find(
    ([, value]) => value !== undefined && typeof value !== "function",
  );
  const problem =
    (typo && `They have a field "${typo}".${didYouMean(typo, Object.keys(functions))}`) ??
    (wrong && `"${wrong[0]}" must be a function.`);
  if (problem) throw new Error(`The facts for "${tool}" are not well declared. ${problem}`);
}
