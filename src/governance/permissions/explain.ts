/** What would happen to a call: the real gate and the real chain, with nothing behind them. */

import type { Verdict } from "../../kernel/outcome.ts";
import type { Explanation } from "../../session/events.ts";
import type { Proposal } from "../../session/proposal.ts";
import type { Gate } from "../gate/gate.ts";
import { wellFormed } from "../steps/parse-input.ts";
import { weigh } from "../steps/permissions.ts";
import type { Policy } from "./policy.ts";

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
