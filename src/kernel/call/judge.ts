/**
 * Puts a call to the permission chain, and lets it on only if nothing denies it and every question
 * has been answered. A verdict goes out of date while a call waits, since another call may spend the
 * same money meanwhile. So a call that has waited is judged again.
 */

import { type Judgement, strictest } from "../chain.ts";
import { interrupted, type Outcome, sentence, type Verdict } from "../outcome.ts";
import type { Check, Step } from "./step.ts";
import { riskOf } from "../tool.ts";
import { type Call, givenInput } from "./call.ts";
import { openQuestions } from "../../governance/permissions/grants.ts";

export function permissions(judge: (call: Call) => Promise<Judgement>): Check<Call> {
  const check: Step<Call> = async (call, next) => {
    const { verdicts } = await judge(call);
    if (call.signal?.aborted) return interrupted(call.name);
    const { decisive, questions } = weigh(call, verdicts);
    const isDenied = decisive.verdict === "deny";
    const mustAsk = questions.length > 0 && !call.approved;
    // After a wait, the new verdict is recorded only if it stops the call.
    if (!call.waited || isDenied || mustAsk) record(call, decisive);

    if (isDenied) return denial(call, decisive);
    if (!mustAsk) return next(call);
    const output = `${call.name} waits for approval: ${decisive.reason}.`;
    return { status: "waiting", output, questions };
  };
  return { check, recheck: (call, next) => (call.waited ? check(call, next) : next(call)) };
}

function denial({ name }: Call, { step, reason, broke }: Verdict): Outcome {
  // A policy's exception may name a database or a user. It is for the journal, not for the model.
  const why = broke && step === "tool_policy" ? "the check broke. Try again later" : reason;
  const output = `${name} was denied by ${step}: ${sentence(why)}`;
  return { status: "refused", code: "denied", output, broke };
}

const NO_OBJECTION: Verdict = { step: "permissions", verdict: "allow", reason: "no rule objects" };

/** Returns the verdict that decides the call, and the asks that no grant covers. */
export function weigh(
  call: Call,
  verdicts: readonly Verdict[],
): { decisive: Verdict; questions: Verdict[] } {
  const worst = strictest(verdicts) ?? NO_OBJECTION;
  const questions = worst.verdict === "ask" ? openQuestions(call, verdicts) : [];
  return { decisive: questions[0] ?? worst, questions };
}

function record(call: Call, { verdict, step, reason }: Verdict): void {
  const { id: callId, name: tool, repairs, session } = call;
  const input = repairs.length > 0 ? givenInput(call) : undefined;
  const risk = riskOf(call.tool);
  session.emit({ type: "call_judged", callId, tool, risk, repairs, input, verdict, step, reason });
}
