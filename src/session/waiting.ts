/** What can become of a call that waits: a person decides it, or a new prompt comes first. */
import { decide, rejectionOf } from "../kernel/call/approval.ts";
import { givenInput, reopen } from "../kernel/call/call.ts";
import { finish } from "../kernel/call/report.ts";
import { until } from "../kernel/clock.ts";
import { type Outcome, refused } from "../kernel/outcome.ts";
import type { Decision, Kernel } from "../kernel/part.ts";
import type { Event, Question } from "../kernel/record/events.ts";
import { type OpenCall, questionOf } from "../kernel/record/life.ts";
import type { SessionRecord } from "../kernel/record/record.ts";
import type { State } from "../kernel/record/state.ts";
import { canonical } from "../schema/values.ts";
import { wellFormed } from "./explain.ts";

declare module "../kernel/record/events.ts" {
  interface Events {
    /** The conversation goes on while the call waits. The model will get its ending as a note. */
    call_set_aside: OfCall;
  }
}

/** Whether a person can decide the call. `isLive` says that some process may be working on it. */
export function isUndecided({ life: { stage }, agent }: OpenCall, isLive: boolean): boolean {
  // A sub-agent's call, if decided here, would run with this session's wider role.
  if (agent !== undefined) return false;
  // If a crash came between the approval and the start, the approval may be given again.
  return stage === "waiting" || (stage === "approved" && !isLive);
}

/** The calls that can be decided now, the oldest first. */
export function waitingCalls({ options }: Kernel, { state, flights }: SessionRecord): OpenCall[] {
  return [...state.open.values()].filter((call) => {
    const isInside = flights.has(call.id);
    return isUndecided(call, isInside) && !(isInside && options.ask);
  });
}

/** A listener can decide a call while it is still on its way out of the pipeline. This waits for it. */
export async function toDecide(
  kernel: Kernel,
  session: SessionRecord,
  id: string,
  signal?: AbortSignal,
): Promise<OpenCall | undefined> {
  const find = (): OpenCall | undefined =>
    waitingCalls(kernel, session).find((call) => call.id === id);
  const leaving = find() && session.flights.get(id)?.outcome;
  return leaving && (await until(signal, leaving)) === "aborted" ? undefined : find();
}

export interface Ruling extends Decision {
  /** The arguments that are approved in place of the proposed ones. */
  readonly changed?: string;
  readonly keepWaiting?: boolean;
}

/** Whether a yes was given to another input than the call now has. A no holds for any input. */
export function isOutdated(ruling: Ruling, shown: Question | undefined, open: OpenCall): boolean {
  if (!ruling.approved || ruling.changed !== undefined || !shown) return false;
  return canonical(shown.input) !== canonical(questionOf(open.life)?.input);
}

export const CANNOT_APPROVE = Symbol("cannot approve");

/** A tool that only its proposer can run. A yes from anyone else would end the call for nothing. */
export interface Guarded {
  /** Returns why this call could not run if it were approved now, or `undefined`. */
  [CANNOT_APPROVE]?(callId: string): string | undefined;
}

export async function carryOut(
  kernel: Kernel,
  session: SessionRecord,
  open: OpenCall,
  { changed, keepWaiting, ...decision }: Ruling,
  signal?: AbortSignal,
): Promise<Outcome> {
  const tool = kernel.tools.get(open.name) as Guarded | undefined;
  const obstacle = decision.approved && tool?.[CANNOT_APPROVE]?.(open.id);
  if (obstacle) return { status: "waiting", output: `${obstacle} The call still waits.` };
  const call = reopen(session, open, signal);
  const checked =
    changed === undefined ? undefined : await wellFormed(kernel, { ...call, arguments: changed });
  // A typing mistake in the changed input must not cost the customer their request.
  if (checked && "status" in checked) {
    return { ...checked, output: `${checked.output} The call still waits.` };
  }
  decide(call, decision, { input: checked && givenInput(checked) });
  const rejection = rejectionOf(call);
  if (rejection) return finish(call, rejection);
  return kernel.govern({ ...call, arguments: open.arguments, keepWaiting });
}

/** Ends a call that waits, because nobody will decide it now. */
export function withdraw(session: SessionRecord, open: OpenCall, why: string): void {
  finish(reopen(session, open), refused("not_run", `${open.name} did not run: ${why}.`));
}

/** A model needs a result for each of its calls before it can be given another prompt. */
export function makeWayForPrompt(session: SessionRecord, open: OpenCall, keep = false): void {
  if (!keep) withdraw(session, open, "a new prompt came first");
  else if (holdsUpRun(session.state, open)) {
    session.emit({ type: "call_set_aside", callId: open.id, tool: open.name });
  }
}

export function holdsUpRun(state: State, { id, by }: OpenCall): boolean {
  return by === "model" && !state.of(SetAside).ids.has(id);
}

const WAITS = "waits for approval. You will be told how it ends. Do not call it again.";

/** The calls that the model was told are waiting. */
export class SetAside {
  readonly ids = new Set<string>();

  apply(event: Event, { history }: State): void {
    if (event.agent !== undefined) return;
    if (event.type === "call_set_aside") {
      this.ids.add(event.callId);
      history.addResult({ callId: event.callId, output: `${event.tool} ${WAITS}`, isError: false });
    } else if (event.type === "call_finished" && this.ids.delete(event.callId)) {
      const { output, media } = history.resultOf(event);
      const ending = `The call of ${event.tool} that was waiting has ended (${event.status}).`;
      history.addNote({ text: `${ending} Its result: ${output}`, media });
    }
  }
}
