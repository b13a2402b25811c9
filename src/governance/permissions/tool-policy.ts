/**
 * The link for rules that only code can state: this order is that customer's, a refund is no more
 * than was paid. A rule in the prompt is advice to the model; a rule here holds whatever it says.
 */

import { isAnswer, type Link } from "../../kernel/chain.ts";
import { within } from "../../kernel/clock.ts";
import type { Answer } from "../../kernel/outcome.ts";
import { askerOf, type Call, inputOf } from "../../kernel/call/call.ts";

/** A policy may look something up, but a call must not hang on it. */
const POLICY_MS = 30_000;

export const toolPolicy: Link<Call> = {
  name: "tool_policy",
  answer: (call) => (call.tool.policy ? consult(call) : undefined),
};

async function consult(call: Call): Promise<Answer | undefined> {
  const { tool, session, signal } = call;
  const asking = tool.policy?.(inputOf(call), askerOf(call));
  const waited = await within(session.clock, POLICY_MS, signal, asking);
  if (typeof waited === "string") throw new Error("the policy did not answer");
  if (waited.value === undefined) return undefined;
  // `return false` surely means no, and must not pass for "no opinion".
  const { verdict, reason = "the tool's policy says so" } = waited.value ?? {};
  const answer = { verdict, reason: String(reason) };
  if (isAnswer(answer)) return answer;
  throw new Error('a policy returns nothing, or { verdict: "allow" | "ask" | "deny", reason }');
}
