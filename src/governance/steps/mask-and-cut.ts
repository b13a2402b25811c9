/** A result may hold a secret, and it may be larger than the model's whole window. */
import type { Step } from "../../kernel/call/step.ts";
import { cut } from "../../kernel/text.ts";
import type { Proposal } from "../../kernel/call/report.ts";

/** Masks first, so that the cut cannot leave half a secret that no longer looks like one. */
export function maskAndCut(limit: (call: Proposal) => number): Step<Proposal> {
  return async (call, next) => {
    const outcome = await next(call);
    return {
      ...outcome,
      output: cut(call.session.mask(outcome.output), limit(call)).toWellFormed(),
    };
  };
}
