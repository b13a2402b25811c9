/**
 * A grant is a person's "always in this session". It covers one link's question about one tool, or
 * about one exact command or set of destinations. Approving the mode's question does not approve the tool's policy.
 */

import type { Verdict } from "../../kernel/outcome.ts";
import { accessOf, type Call, destinationsOf } from "../../kernel/call/call.ts";

export function grantFor(call: Call, { step }: Verdict): string {
  const destinations = step === "flow" ? destinationsOf(call) : [];
  return JSON.stringify([step, call.tool.name, accessOf(call)?.command, ...destinations]);
}

/** The asks among `verdicts` that no grant covers. */
export function openQuestions(call: Call, verdicts: readonly Verdict[]): Verdict[] {
  const { grants } = call.session.state;
  return verdicts.filter((each) => each.verdict === "ask" && !grants.has(grantFor(call, each)));
}
