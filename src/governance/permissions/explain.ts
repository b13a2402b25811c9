/** What would happen to a call: the real gate and the real chain, with nothing behind them. */

import { refused, type Verdict } from "../../kernel/outcome.ts";
import { compose } from "../../kernel/pipeline.ts";
import type { Explanation } from "../../session/events.ts";
import type { Proposal } from "../../session/proposal.ts";
import type { Call } from "../call.ts";
import type { Gate } from "../gate/gate.ts";
import { parseInput } from "../steps/parse-input.ts";
import { weigh } from "../steps/permissions.ts";
import type { Policy } from "./policy.ts";

export async function explain(
  proposal: Proposal,
  gate: Gate,
  policy: Policy,
): Promise<Explanation> {
  const tool = proposal.name;
  let explanation: Explanation | undefined;
  const { output } = await compose<Proposal, Call>([gate.step, parseInput], async (call) => {
    const { verdicts, heard: links } = await policy.judge(call);
    const { decisive, questions } = weigh(call, verdicts);
    const isGranted = decisive.verdict === "ask" && questions.length === 0;
    explanation = { tool, links, ...(isGranted ? GRANTED : decisive) };
    return refused("not_run", "");
  })(proposal);
  return explanation ?? { tool, verdict: "deny", step: "gate", reason: output, links: [] };
}

const GRANTED: Verdict = {
  step: "approval",
  verdict: "allow",
  reason: "it was approved for the rest of this session",
};
