/**
 * Puts a call to the permission chain, and lets it on only if nothing denies it and every question
 * has been answered. Another call may spend the same money while this one waits. So a verdict holds
 * only for as long as no other code can have run, and after any wait the call is judged again.
 * Lesson 5.
 */
import { type Heard, judge, type Noted, strictest } from "../chain.ts";
import { interrupted, type Outcome, sentence, type Verdict } from "../outcome.ts";
import type { Kernel } from "../part.ts";
import { riskOf } from "../tool.ts";
import { grantFor, isApproved } from "./approval.ts";
import { type Call, givenInput } from "./call.ts";
import { linksOf } from "./links.ts";
import type { Handler, Step } from "./step.ts";

export function judging(kernel: Kernel): { first: Step<Call>; again: Step<Call> } {
  /** The call that was judged a moment ago, with no `await` since. */
  let fresh: Call | undefined;
  return {
    async first(call, next) {
      const ruling = await rule(kernel, call);
      const objection = objectionTo(call, ruling);
      if (objection?.code !== "not_run") record(call, ruling.decisive);
      if (objection) return objection;
      fresh = call;
      try {
        return next(call);
      } finally {
        fresh = undefined;
      }
    },
    again(call, next) {
      if (call !== fresh) return judgeAgain(kernel, call, next);
      fresh = undefined;
      return next(call);
    },
  };
}

/** A deny is final for its call, so nothing may be tried in that call's place either. */
const denials = new WeakMap<Call, Outcome>();

/** Judges a call that has waited, and calls `next` if it may still run. */
export async function judgeAgain(
  kernel: Kernel,
  call: Call,
  next: Handler<Call>,
): Promise<Outcome> {
  const denied = denials.get(call);
  if (denied) return denied;
  const ruling = await rule(kernel, call);
  const objection = objectionTo(call, ruling);
  if (!objection) return next(call);
  if (objection.code !== "not_run") record(call, ruling.decisive);
  if (objection.code === "denied") denials.set(call, objection);
  return objection;
}

export interface Ruling {
  /** The verdict that decides the call. */
  readonly decisive: Noted<Verdict>;
  /** The asks that no grant covers. */
  readonly questions: readonly Noted<Verdict>[];
  readonly heard: readonly Heard[];
}

const NO_OBJECTION: Verdict = { step: "permissions", verdict: "allow", reason: "no rule objects" };

/** Has no effects. A sub-agent's call is heard under each parent too, so it can never do more. */
export async function rule(kernel: Kernel, call: Call): Promise<Ruling> {
  const links = linksOf(kernel);
  const verdicts: Noted<Verdict>[] = [];
  const heard: Heard[] = [];
  for (const under of call.session.lineage) {
    const judgement = await judge(links, { kernel, under, ...call }, call.verdicts);
    verdicts.push(...judgement.verdicts);
    heard.push(...judgement.heard);
  }
  const worst = strictest(verdicts) ?? NO_OBJECTION;
  const isOpen = (each: Verdict): boolean =>
    each.verdict === "ask" && !call.session.state.grants.has(grantFor(kernel, call, each));
  const questions = worst.verdict === "ask" ? verdicts.filter(isOpen) : [];
  return { decisive: questions[0] ?? worst, questions, heard };
}

/** Returns the outcome that stops the call, or `undefined` if there is none. */
function objectionTo(call: Call, { decisive, questions }: Ruling): Outcome | undefined {
  const { verdict, step, reason, notes, broke } = decisive;
  if (call.signal?.aborted) return interrupted(call.name);
  if (verdict === "deny") {
    const output = `${call.name} was denied by ${step}: ${sentence(notes?.told ?? reason)}`;
    return { status: "refused", code: "denied", output, broke };
  }
  if (questions.length === 0 || isApproved(call)) return undefined;
  return { status: "waiting", output: `${call.name} waits for approval: ${reason}.`, questions };
}

function record(call: Call, { verdict, step, reason }: Verdict): void {
  const { id: callId, name: tool, repairs, session } = call;
  const input = repairs.length > 0 ? givenInput(call) : undefined;
  const risk = riskOf(call.tool);
  session.emit({ type: "call_judged", callId, tool, risk, repairs, input, verdict, step, reason });
}
