/**
 * How a call ended, as a value. An exception would end the run; an outcome goes back to the model,
 * which can do better next time. The status answers the question that matters most: did it run?
 * Lesson 2.
 */

/** The refusals of a call that is wrong in itself, whatever the rules. */
export const GATE_CODES = [
  "malformed_call",
  "unknown_tool",
  "malformed_arguments",
  "invalid_arguments",
] as const;

export type Refusal =
  | (typeof GATE_CODES)[number]
  | "denied"
  | "rejected"
  | "rate_limited"
  | "repeated"
  | "unavailable"
  | "not_run";

export type Breakage = "exception" | "timeout" | "aborted" | "bad_output" | "outcome_unknown";

/** A picture. `data` is base64. */
export interface Media {
  readonly mimeType: string;
  readonly data: string;
}

/** What a link of the permission chain, or a tool's policy, says about a call. */
export interface Answer {
  readonly verdict: "allow" | "ask" | "deny";
  readonly reason: string;
}

/** An answer, with the name of the step or link that gave it. */
export interface Verdict extends Answer {
  readonly step: string;
  /** Set on the deny of a link that threw. */
  readonly broke?: boolean;
}

/** `output` is always the text that the model reads. */
export type Outcome = { readonly output: string; readonly media?: readonly Media[] } & (
  | { readonly status: "ok"; readonly code?: never; readonly value?: unknown }
  // It ran, and reported a problem.
  | { readonly status: "failed"; readonly code: string }
  // It ran, or may have, and broke. If the tool is still running, `lingering` ends when it does.
  | { readonly status: "error"; readonly code: Breakage; readonly lingering?: Promise<unknown> }
  // It needs an approval, because of these `questions`.
  | { readonly status: "waiting"; readonly code?: never; readonly questions?: readonly Verdict[] }
  // It never ran.
  | ({ readonly status: "refused"; readonly code: Refusal } & Cause)
);

/** Two causes of a refusal that say nothing against the call itself. */
interface Cause {
  /** A check threw. */
  readonly broke?: boolean;
  /** Why its question could not be stored. */
  readonly unstored?: string;
}

export function refused(code: Refusal, output: string): Outcome {
  return { status: "refused", code, output };
}

export function broke(code: Breakage, output: string): Outcome {
  return { status: "error", code, output };
}

export function interrupted(tool: string): Outcome {
  return refused("not_run", `${tool} did not run: the run was stopped first.`);
}

/** Whether the outcome says that the tool has not run. */
export function saysNotRun({ status }: Outcome): boolean {
  return status === "refused" || status === "waiting";
}

/** Whether the tool itself broke. An expected failure or an abort does not count. */
export function isBreakdown({ status, code }: Outcome): boolean {
  return status === "error" && code !== "aborted" && code !== "outcome_unknown";
}

/** Whether a refused call might well start if it were tried later. */
export function isTemporary(outcome: Outcome): boolean {
  if (outcome.status !== "refused") return false;
  return outcome.broke || ["rate_limited", "unavailable", "not_run"].includes(outcome.code);
}

/** Ends the output of a call whose effect is not known. */
export const CHECK_FIRST = "It may have taken effect. Check before you try it again.";

/** The error that `context.fail` returns. */
export class ToolFailure extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/** JavaScript lets anything be thrown, even what cannot be turned into a string. */
export function messageOf(thrown: unknown): string {
  try {
    const message = (thrown as { message?: unknown } | undefined)?.message;
    if (typeof message === "string" && message !== "") return message;
    const isData = typeof thrown === "object" && !(thrown instanceof Error);
    return isData ? JSON.stringify(thrown) : String(thrown);
  } catch {
    return "an error that cannot be shown";
  }
}

/** Runs `work`. If that throws, rethrows with `where` in front of the message. */
export function blaming<T>(where: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new Error(`${where}: ${sentence(messageOf(error))}`);
  }
}

/** Adds a full stop, unless the text has its own ending. */
export function sentence(text: string): string {
  return /[.!?]$/.test(text) ? text : `${text}.`;
}
