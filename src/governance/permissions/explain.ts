/** What would happen to a call: the real gate and the real chain, with nothing behind them. */

import type { Proposal } from "../../kernel/pipeline.ts";
import type { Explanation } from "../../session/events.ts";
import type { Gate } from "../gate/gate.ts";
import { isGranted } from "../steps/approval.ts";
import type { Heard } from "../steps/permissions.ts";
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
  const links: Heard = [];
  const verdict = await policy.judge(call, links);
  if (verdict.verdict !== "ask" || !isGranted(call, verdict)) return { tool, links, ...verdict };
  const reason = "it was approved for the rest of this session";
  return { tool, links, verdict: "allow", step: "approval", reason };
}
