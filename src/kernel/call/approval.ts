/**
 * Puts the permission chain's question to a person. A yes never runs the call. It only sends the
 * call to the chain again, whether the answer comes at once or days later.
 *
 * If nobody can answer now, the call waits. That is an outcome and not a pending promise, so it
 * outlasts the process. Lesson 6.
 */
import { canonical, type JsonObject } from "../../schema/values.ts";
import type { Noted } from "../chain.ts";
import { until } from "../clock.ts";
import { interrupted, type Outcome, refused, type Verdict } from "../outcome.ts";
import type { Decision, Kernel } from "../part.ts";
import { approvalOf } from "../record/life.ts";
import { revealed } from "../text.ts";
import { type Call, lifeOf, type Proposal, REWRITTEN } from "./call.ts";
import { questionFor } from "./question.ts";
import type { Step } from "./step.ts";

export function approval(kernel: Kernel): Step<Call> {
  return async (call, next) => {
    for (;;) {
      const outcome = rejectionOf(call) ?? (await next(call));
      if (outcome.status !== "waiting") return outcome;
      const reply = await seekApproval(kernel, call, outcome);
      if (reply !== "answered") return reply;
    }
  };
}

/** An approval holds for the exact input that the person saw, and for nothing else. */
export function isApproved(call: Call): boolean {
  const approval = approvalOf(lifeOf(call));
  if (!approval) return false;
  // The person wrote these arguments, so they are approved unless a step has replaced them.
  if (approval.isChanged && !call.repairs.includes(REWRITTEN)) return true;
  return canonical(approval.question.input) === canonical(call.input);
}

/** Returns the call's outcome if a person has said no. That is final, for any input. */
export function rejectionOf(call: Proposal): Outcome | undefined {
  const life = lifeOf(call);
  if (life?.stage !== "rejected") return undefined;
  const why = life.reason
    ? `: ${String(life.reason).toWellFormed()}`
    : ". Do not try it again unless you are asked to.";
  return refused("rejected", `${call.name} was rejected by ${life.by}${why}`);
}

/** Records a decision. A `grant` is a standing yes, and an `input` replaces the proposed one. */
export function decide(
  { id: callId, name: tool, session }: Proposal,
  { approved, by = "user", reason }: Decision,
  { grant, input }: { grant?: string; input?: JsonObject } = {},
): void {
  const preview = input && revealed(session.shown(JSON.stringify(input, null, 2)));
  // From plain JavaScript, `approved` could be "no", or missing. Only `true` is a yes.
  const answer = { approved: approved === true, by, reason, grant, input, preview };
  session.emit({ type: "approval_answered", callId, tool, ...answer });
}

/** A grant covers one link's question about one tool, and one subject if the call has one. */
export function grantFor(kernel: Kernel, call: Call, { step, notes }: Noted<Verdict>): string {
  return JSON.stringify([step, call.name, subjectOf(kernel, call), ...(notes?.about ?? [])]);
}

export function subjectOf(kernel: Kernel, call: Call): string | undefined {
  return kernel.all("subject").flatMap((subject) => subject(call) ?? [])[0];
}

/** Returns "answered" once a yes or a no is on the record. Otherwise, the call's outcome. */
async function seekApproval(
  kernel: Kernel,
  call: Call,
  waits: Extract<Outcome, { status: "waiting" }>,
): Promise<"answered" | Outcome> {
  const { session, signal } = call;
  const { ask } = kernel.options;
  const [first, ...others] = waits.questions ?? [];
  if (!first) return waits;
  // An inner call cannot wait, because the call around it is already under way.
  if (call.outer || (session.unattended && !ask)) return nobody(call, first);

  const question = await questionFor(kernel, call, first, others);
  if (question === "aborted") return interrupted(call.name);
  session.emit({ type: "approval_requested", ...question });
  if (!ask) return waits;

  const asking = ask(structuredClone(question), { session: session.root.name, signal });
  const reply = await until(signal, asking);
  if (reply === "aborted") return interrupted(call.name);
  if (!reply.value) return session.unattended ? nobody(call, first) : waits;
  const grant = reply.value.forSession ? grantFor(kernel, call, first) : undefined;
  decide(call, reply.value, { grant });
  return "answered";
}

function nobody({ name }: Call, { step, reason, notes }: Noted<Verdict>): Outcome {
  const wayOut = notes?.wayOut ?? `change what ${step} asks for`;
  const problem = `${name} needs approval (${reason}), and nobody can be asked here.`;
  return refused("denied", `${problem} To allow it, ${wayOut}.`);
}
