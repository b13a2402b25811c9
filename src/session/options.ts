/** The options of a session's methods. From plain JavaScript, a misspelt one would do nothing. */
import type { ActionOptions } from "../governance/program.ts";
import type { Media } from "../kernel/outcome.ts";
import { didYouMean } from "../kernel/suggest.ts";

export interface CallOptions extends ActionOptions {
  /** Set it if a model in another loop proposed the call, and not the user. */
  readonly by?: "client";
  /** The call's id. A second call with it gets the first one's result, and does not run. */
  readonly id?: string | undefined;
}

export interface RunOptions extends ActionOptions {
  /** Calls that wait go on waiting. Without it they are closed as `not_run`. */
  readonly keepWaiting?: boolean;
  readonly media?: readonly Media[];
  /** Text that joins the prompt, but that the user did not write. */
  readonly attachment?: string | undefined;
}

export interface ApproveOptions extends ActionOptions {
  readonly by?: string | undefined;
  /** Arguments to run in place of the proposed ones. They pass the gate and the chain. */
  readonly input?: unknown;
  /** If the call cannot start just now, it goes on waiting. */
  readonly keepWaiting?: boolean;
}

export interface RejectOptions extends ActionOptions {
  readonly by?: string | undefined;
  readonly reason?: string | undefined;
}

/** Returns a notice for each option that is not `known`. */
export function unknownOptions(method: string, options: object, known: string[]): string[] {
  const unknown = Object.keys(options).filter((name) => !known.includes(name));
  return unknown.map((name) => `${method}() has no option "${name}".${didYouMean(name, known)}`);
}
