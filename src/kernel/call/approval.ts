/**
 * Puts the permission chain's question to a person. A yes never runs the call. It only sends the
 * call to the chain again, marked as approved, whether the answer comes at once or days later.
 *
 * If nobody can answer now, the call waits. That is an outcome and not a pending promise, so it
 * outlasts the process.
 */

import { until } from "../clock.ts";
import { interrupted, type Outcome, refused, type Verdict } from "../outcome.ts";
import type { Step } from "./step.ts";
import { canonical } from "../../schema/values.ts";
import { type Decision, decide, type Recorded } from "../../session/decisions.ts";
import type { Question } from "../record/events.ts";
import { accessOf, type Call, REWRITTEN } from "./call.ts";
import { grantFor } from "../../governance/permissions/grants.ts";
import { questionFor } from "./question.ts";

/** Returns `undefined` to leave the call waiting. `forSession` makes the yes a grant. */
export type Ask = (
  question: Question,
  context: { readonly session: string; readonly signal?: AbortSignal },
) => Promise<(Decision & { readonly forSession?: boolean }) | undefined>;

export function approval(ask?: Ask): Step<Call> {
  return async (call, next) => {
    for (;;) {
      const outcome = await next({ ...call, approved: isApproved(call) });
      if (outcome.status !== "waiting") return outcome;
      const reply = await seekApproval(call, outcome, ask);
      if (!reply.approved) return reply.outcome;
    }
  };
}

/** An approval holds for the exact input that the person saw, and for nothing else. */
function isApproved({ id, input, repairs, session }: Call): boolean {
  const { question, approvedAt, isChanged } = session.state.open.get(id) ?? {};
  if (!question || approvedAt === undefined) return false;
  // The person wrote these arguments, so they are approved unless a step has replaced them.
  if (isChanged && !repairs.includes(REWRITTEN)) return true;
  return canonical(question.input) === canonical(input);
}

async function seekApproval(
  call: Call,
  waiting: Extract<Outcome, { status: "waiting" }>,
  ask?: Ask,
): Promise<Recorded> {
  const { session, signal } = call;
  const [first, ...others] = waiting.questions ?? [];
  const without = (outcome: Outcome): Recorded => ({ approved: false, outcome });
  if (!first) return without(waiting);
  if (call.by === "fallback" || (session.unattended && !ask)) return without(nobody(call, first));

  const question = await questionFor(call, first, others);
  if (question === "aborted") return without(interrupted(call.name));
  session.emit({ type: "approval_requested", ...question });
  if (!ask) return without(waiting);

  const asking = ask(structuredClone(question), { session: session.root.name, signal });
  const reply = await until(signal, asking);
  if (reply === "aborted") return without(interrupted(call.name));
  if (!reply.value) return without(session.unattended ? nobody(call, first) : waiting);
  const grant = reply.value.forSession ? grantFor(call, first) : undefined;
  return decide(call, reply.value, { grant });
}

function nobody(call: Call, { step, reason }: Verdict): Outcome {
  const command = accessOf(call)?.command;
  const setting = command
    ? `${JSON.stringify(command)} to permissions.commands.allow`
    : `"${call.name}" to permissions.allowTools`;
  const ways: Record<string, string> = {
    mode: `add ${setting} in the settings`,
    flow: "list the destination in permissions.destinations",
  };
  const wayOut = ways[step] ?? `change what ${step} asks for`;
  const problem = `${call.name} needs approval (${reason}), and nobody can be asked here.`;
  return refused("denied", `${problem} To allow it, ${wayOut}.`);
}
