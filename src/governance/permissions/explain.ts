/** What would happen to a call: the real gate and the real chain, with nothing behind them. */
import type { Explanation } from "../../session/events.ts";
import type { Proposal } from "../../session/proposal.ts";
import type { Gate } from "../gate/gate.ts";
import { weigh } from "../steps/permissions.ts";
import type { Policy } from "./policy.ts";

export async function explain(
  proposal: Proposal,
  gate: Gate,
  policy: Policy,
): Promise<Explanation> {
  const tool = proposal.name;
  const checked = gate.check(proposal);
  if (!checked.ok) {
    return { tool, verdict: "deny", step: "gate", reason: checked.message, links: [] };
  }

  const call = { ...proposal, ...checked };
  const { verdicts, heard: links } = await policy.judge(call);
  const { decisive, questions } = weigh(call, verdicts);
  if (decisive.verdict !== "ask" || questions.length > 0) return { tool, links, ...decisive };
  const reason = "it was approved for the rest of this session";
  return { tool, links, verdict: "allow", step: "approval", reason };
}
