/**
 * The two links that every chain ends with: the tool's own policy, and the risk of the call.
 * Lesson 5.
 */
import { isAnswer, type Link, type Noted } from "../chain.ts";
import { within } from "../clock.ts";
import { type Answer, messageOf, type Verdict } from "../outcome.ts";
import type { Hearing, Kernel } from "../part.ts";
import { type Risk, riskOf } from "../tool.ts";
import { askerOf, type Call, inputOf } from "./call.ts";

export function linksOf({ all }: Kernel): Link<Hearing>[] {
  return [...all("link"), toolPolicy, all("lastLink").at(-1) ?? byRisk];
}

export function riskOfCall(call: Hearing): Risk {
  return call.kernel.all("rate").reduce((risk, rate) => rate(call, risk), riskOf(call.tool));
}

const byRisk: Link<Hearing> = {
  name: "risk",
  waivable: true,
  answer(call) {
    const risk = riskOfCall(call);
    const verdict = risk === "L3" ? "ask" : "allow";
    return { verdict, reason: `it is an ${risk} call`, notes: { isGeneral: true } };
  },
};

/** For rules that only code can state: this order is that customer's. They hold whatever a model says. */
const toolPolicy: Link<Call> = {
  name: "tool_policy",
  answer: (call) => call.tool.policy && consult(call).catch(policyBroke),
};

/** A policy may look something up, but a call must not hang on it. */
const POLICY_MS = 30_000;

async function consult(call: Call): Promise<Answer | undefined> {
  const asking = call.tool.policy?.(inputOf(call), askerOf(call));
  const waited = await within(call.session.clock, POLICY_MS, call.signal, asking);
  if (typeof waited === "string") throw new Error("the policy did not answer");
  if (waited.value === undefined) return undefined;
  // `return false` surely means no, and must not pass for "no opinion".
  const { verdict, reason = "the tool's policy says so" } = waited.value ?? {};
  const answer = { verdict, reason: String(reason) };
  if (isAnswer(answer)) return answer;
  throw new Error('a policy returns nothing, or { verdict: "allow" | "ask" | "deny", reason }');
}

/** A policy's exception may name a database or a user. It is for the journal, not for the model. */
function policyBroke(error: unknown): Noted<Omit<Verdict, "step">> {
  const notes = { told: "the check broke. Try again later" };
  return { verdict: "deny", reason: `the check broke (${messageOf(error)})`, broke: true, notes };
}
