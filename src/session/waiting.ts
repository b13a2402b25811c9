/** What can become of a call that waits: a person decides it, or a new prompt comes first. */
import { type Outcome, refused } from "../kernel/outcome.ts";
import type { Handler } from "../kernel/call/step.ts";
import { canonical, type JsonObject } from "../schema/values.ts";
import { type Decision, decide } from "./decisions.ts";
import type { Question } from "../kernel/record/events.ts";
import type { OpenCall } from "../kernel/record/life.ts";
import { type Proposal, reopen, withdraw } from "../kernel/call/report.ts";
import type { SessionRecord } from "../kernel/record/record.ts";

export interface Ruling extends Decision {
  /** The arguments that are approved in place of the proposed ones. */
  readonly changed?: string;
  readonly keepWaiting?: boolean;
}

export interface Judge {
  readonly govern: Handler<Proposal>;
  /** Puts a call to the gate and to its schema. Returns its input, or the refusal. */
  check(call: Proposal): Promise<{ input: JsonObject } | Outcome>;
}

/** Whether a yes was given to another input than the call now has. A no holds for any input. */
export function isOutdated(ruling: Ruling, shown: Question | undefined, open: OpenCall): boolean {
  if (!ruling.approved || ruling.changed !== undefined || !shown) return false;
  return canonical(shown.input) !== canonical(open.question?.input);
}

export async function carryOut(
  { changed, keepWaiting, ...decision }: Ruling,
  session: SessionRecord,
  open: OpenCall,
  { check, govern }: Judge,
  signal?: AbortSignal,
): Promise<Outcome> {
  const call = reopen(session, open, signal);
  const checked = changed === undefined ? undefined : await check({ ...call, arguments: changed });
  // A typing mistake in the changed input must not cost the customer their request.
  if (checked && "status" in checked) {
    return { ...checked, output: `${checked.output} The call still waits.` };
  }
  const decided = decide(call, decision, { input: checked?.input });
  if (!decided.approved) return withdraw(call, decided.outcome);
  return govern({ ...call, arguments: open.arguments, keepWaiting });
}

/** A model needs a result for each of its calls before it can be given another prompt. */
export function makeWayForPrompt(
  session: SessionRecord,
  open: OpenCall,
  keepWaiting = false,
): void {
  if (!keepWaiting) {
    const why = `${open.name} did not run: a new prompt came first.`;
    withdraw(reopen(session, open), refused("not_run", why));
  } else if (open.by === "model" && !open.isSetAside) {
    session.emit({ type: "call_set_aside", callId: open.id, tool: open.name });
  }
}
