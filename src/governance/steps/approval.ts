/**
 * Puts an "ask" to a person. If there is nobody to ask, the call waits: that is an outcome and not
 * a pending promise, so it outlasts the process. An approval holds for the exact input that the
 * person saw, and for nothing else.
 */
import { within } from "../../kernel/clock.ts";
import { interrupted, type Outcome, refused } from "../../kernel/outcome.ts";
import type { Call, Step, Verdict } from "../../kernel/pipeline.ts";
import { type Decision, decide } from "../../loop/decisions.ts";
import { canonical } from "../../schema/values.ts";
import type { Question } from "../../session/events.ts";

/** Gives nothing to leave the call waiting. `forSession` also approves the like of it from now on. */
export type Ask = (
  question: Question,
  context: { readonly session: string; readonly signal?: AbortSignal },
) => Promise<(Decision & { readonly forSession?: boolean }) | undefined>;

export function approval(ask?: Ask): Step {
  return async (call, next) => {
    const { verdict } = call;
    if (verdict?.verdict === "ask" && !isGranted(call, verdict) && !isApproved(call)) {
      const outcome = await seekApproval(call, verdict, ask);
      if (outcome) return outcome;
    }
    call.onAdmitted?.();
    return await next(call);
  };
}

export function isGranted(call: Call, verdict: Verdict): boolean {
  return call.session.state.grants.has(grantFor(call, verdict));
}

/** One tool or one exact command, and one link's question: a yes to the mode is none to a policy. */
function grantFor({ tool, input }: Call, { step }: Verdict): string {
  return JSON.stringify([step, tool.name, tool.access?.(input).command]);
}

function isApproved({ id, input, session }: Call): boolean {
  const { question, stage } = session.state.open.get(id) ?? {};
  if (!question || stage === "waiting") return false;
  return canonical(question.input) === canonical(input);
}

/** Gives nothing if the call may go on. */
async function seekApproval(call: Call, verdict: Verdict, ask?: Ask): Promise<Outcome | undefined> {
  const { id: callId, name: tool, session, signal } = call;
  if (call.by === "fallback" || (session.unattended && !ask)) return nobodyToAsk(call, verdict);

  const { step, reason } = verdict;
  const input = JSON.parse(JSON.stringify(call.input));
  const question = { callId, tool, input, step, reason, preview: await previewOf(call) };
  const waiting: Outcome = { status: "waiting", output: `${tool} waits for approval: ${reason}.` };
  if (ask) session.deciding.add(callId);
  else session.deciding.delete(callId);
  session.emit({ type: "approval_requested", ...question });
  if (!ask) return waiting;

  const asking = ask(question, { session: session.root.name, signal });
  const waited = await within(session.clock, Infinity, signal, Promise.resolve(asking));
  if (typeof waited === "string") return interrupted(tool);
  session.deciding.delete(callId);
  if (!waited.value) return session.unattended ? nobodyToAsk(call, verdict) : waiting;
  return decide(call, waited.value, waited.value.forSession ? grantFor(call, verdict) : undefined);
}

async function previewOf({ tool, input }: Call): Promise<string> {
  const preview = (await tool.preview?.(input)) ?? tool.access?.(input).command;
  return preview ?? JSON.stringify(input, null, 2);
}

function nobodyToAsk({ tool, input }: Call, { step, reason }: Verdict): Outcome {
  const command = tool.access?.(input).command;
  const setting = command
    ? `${JSON.stringify(command)} to permissions.commands.allow`
    : `"${tool.name}" to permissions.allowTools`;
  const wayOut =
    step === "mode" ? `add ${setting} in the settings` : `change what ${step} asks for`;
  const problem = `${tool.name} needs approval (${reason}), and nobody can be asked here.`;
  return refused("denied", `${problem} To allow it, ${wayOut}.`);
}
