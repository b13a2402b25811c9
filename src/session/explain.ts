/** What would happen to a call: the real gate and the real chain, with nothing behind them. */
import type {} from "../governance/program.ts";
import type { Call, Proposal } from "../kernel/call/call.ts";
import { rule } from "../kernel/call/judge.ts";
import { compose, type Step } from "../kernel/call/step.ts";
import type { Heard } from "../kernel/chain.ts";
import { type Outcome, refused, type Verdict } from "../kernel/outcome.ts";
import type { Kernel } from "../kernel/part.ts";

export interface Explanation extends Verdict {
  readonly tool: string;
  /** Set if there are hooks or other added steps, which a real call would also have to pass. */
  readonly skippedHooks?: boolean;
  /** Each link that was asked, in order. One with no verdict had no opinion. */
  readonly links: readonly Heard[];
}

declare module "../kernel/record/events.ts" {
  interface Events {
    explained: Explanation;
  }
}

export async function explain(kernel: Kernel, proposal: Proposal): Promise<Explanation> {
  const about = { tool: proposal.name, skippedHooks: kernel.all("skipsTrials").includes(true) };
  const call = await wellFormed(kernel, proposal);
  if ("status" in call) {
    return { verdict: "deny", step: "gate", reason: call.output, links: [], ...about };
  }
  const { decisive, questions, heard } = await rule(kernel, call);
  const isGranted = decisive.verdict === "ask" && questions.length === 0;
  const links = heard.map(withoutNotes);
  return { links, ...(isGranted ? GRANTED : withoutNotes(decisive)), ...about };
}

const GRANTED: Verdict = {
  step: "approval",
  verdict: "allow",
  reason: "it was approved for the rest of this session",
};

function withoutNotes<Said extends Heard>(said: Said & { notes?: unknown }): Said {
  const { notes, ...rest } = said;
  return rest as Said;
}

/** Tries a call on the steps before the chain, and records nothing. Returns it, or the refusal. */
export async function wellFormed(kernel: Kernel, proposal: Proposal): Promise<Call | Outcome> {
  const asTrial: Step<Call> = (call, next) => next({ ...call, isTrial: true });
  const steps = [kernel.gate.step, asTrial, ...kernel.all("input")];
  let passed: Call | undefined;
  const outcome = await compose<Proposal, Call>(steps, async (call) => {
    passed = call;
    return refused("not_run", "");
  })(proposal);
  return passed ?? outcome;
}
