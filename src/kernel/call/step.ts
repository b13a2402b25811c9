/**
 * One path for every call. A check that each caller must remember is a check that some caller
 * forgets, so the checks are steps in a list, and the list is the only way to a tool.
 *
 * A step may answer in the tool's place, pass the call on, or do something with the outcome on
 * its way back. Steps nest like brackets: the first to see the call is the last to see the outcome.
 * Lesson 5.
 */
import type { Outcome } from "../outcome.ts";

export type Handler<Call> = (call: Call) => Promise<Outcome>;
export type Step<In, Out = In> = (call: In, next: Handler<Out>) => Promise<Outcome>;

/** A step for a call that has had its last verdict. It cannot pass on any other call. */
export type LateStep<Call> = (call: Call, next: () => Promise<Outcome>) => Promise<Outcome>;

/**
 * Joins the steps into one handler, which ends in `last`. One step, the gate, may turn an `In` into
 * an `Out`. The types do not check that the steps which need an `Out` come after it.
 */
export function compose<In, Out = In>(
  steps: readonly (Step<In> | Step<In, Out> | Step<Out>)[],
  last: Handler<Out>,
): Handler<In> {
  let handler = last as Handler<unknown>;
  for (const step of steps.toReversed() as Step<unknown>[]) {
    const next = handler;
    handler = (call) => step(call, next);
  }
  return handler;
}

export function late<Call>(step: LateStep<Call>): Step<Call> {
  return (call, next) => step(call, () => next(call));
}

/** A check whose answer can go out of date. `recheck` repeats it after the start is stored. */
export interface Check<Call> {
  readonly check: LateStep<Call>;
  readonly recheck: LateStep<Call>;
}
