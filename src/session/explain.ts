/** What would happen to a call: the real gate and the real chain, with nothing behind them. */

import type { Verdict } from "../kernel/outcome.ts";
import type { Explanation } from "../kernel/record/events.ts";
import type { Proposal } from "../kernel/call/report.ts";
import type { Gate } from "../kernel/call/gate.ts";
import { wellFormed } from "../governance/standard-schema/parse-input.ts";
import { weigh } from "../kernel/call/judge.ts";
import type { Policy } from "../governance/permissions/policy.ts";

export async function explain(
  proposal: Proposal,
  gate: Gate,
  policy: Policy,
): Promise<Explanation> {
  const tool = proposal.name;
  const call = await wellFormed(proposal, gate);
  if ("status" in call)
    return { tool, verdict: "deny", step: "gate", reason: call.output, links: [] };
  const { verdicts, heard: links } = await policy.judge(call);
  const { decisive, questions } = weigh(call, verdicts);
  const isGranted = decisive.verdict === "ask" && questions.length === 0;
  return { tool, links, ...(isGranted ? GRANTED : decisive) };
}

const GRANTED: Verdict = {
  step: "approval",
  verdict: "allow",
  reason: "it was approved for the rest of this session",
};
