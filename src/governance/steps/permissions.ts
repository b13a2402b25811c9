/**
 * Decides whether a call may run. One function full of conditions would let their order decide who
 * wins; here each rule is a small link that only gives its answer, and one place weighs them:
 * a deny ends the chain, an ask outranks an allow, and an allow only waives the mode's question.
 */

import { messageOf, refused, sentence } from "../../kernel/outcome.ts";
import type { Call, Step, Verdict } from "../../kernel/pipeline.ts";
import { type Answer, riskOf } from "../../kernel/tool.ts";
import type { Explanation } from "../../session/events.ts";

export interface Link {
  readonly name: string;
  /** Gives nothing if it has no opinion. */
  answer(call: Call): Answer | undefined | Promise<Answer | undefined>;
  /** Whether an earlier allow takes the place of this link's ask. */
  readonly waivable?: boolean;
}

/** What each link that was asked had to say. */
export type Heard = Explanation["links"][number][];

const NO_OBJECTION: Verdict = { step: "permissions", verdict: "allow", reason: "no rule objects" };

/** Has no effects, so `explain` and `replay` run the very code that a real call does. */
export async function judge(links: readonly Link[], call: Call, heard?: Heard): Promise<Verdict> {
  let verdict = call.verdict;
  for (const link of links) {
    if (verdict?.verdict === "deny") break;
    let answer: Answer | undefined;
    try {
      const given = link.answer(call);
      answer = given instanceof Promise ? await given : given;
    } catch (error) {
      answer = { verdict: "deny", reason: `the check broke (${messageOf(error)})` };
    }
    heard?.push({ step: link.name, ...answer });
    if (answer && outranks(answer, verdict, link)) verdict = { step: link.name, ...answer };
  }
  return verdict ?? NO_OBJECTION;
}

function outranks(answer: Answer, verdict: Verdict | undefined, link: Link): boolean {
  if (!verdict || answer.verdict === "deny") return true;
  return answer.verdict === "ask" && verdict.verdict === "allow" && !link.waivable;
}

/** Records the verdict and stops a denied call. An ask is passed on, for the approval step. */
export function permissions(judgeCall: (call: Call) => Promise<Verdict>): Step {
  return async (call, next) => {
    const judged = await judgeCall(call);
    const { verdict, step, reason } = judged;
    const { id: callId, name: tool, repairs, session } = call;
    const input = repairs.length > 0 ? call.input : undefined;
    const risk = riskOf(call.tool);
    const type = "call_judged";
    session.emit({ type, callId, tool, risk, repairs, input, verdict, step, reason });
    if (verdict !== "deny") return await next({ ...call, verdict: judged });
    return refused("denied", `${tool} was denied by ${step}: ${sentence(reason)}`);
  };
}
