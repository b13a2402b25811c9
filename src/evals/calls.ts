/** Sorts a model's calls into right and wrong. Each kind of wrong has its own cure, so they are kept apart. */
import { canonical } from "../schema/values.ts";
import type { ExpectedCall } from "./tasks.ts";

export interface CallCounts {
  correct: number;
  wrongTool: number;
  wrongArguments: number;
  missed: number;
  repeated: number;
}

export interface MadeCall extends ExpectedCall {
  /** Stopped by the gate or denied, and so not correct whatever it looks like. */
  readonly isVoid?: boolean;
}

/** Order does not count. A wrong call takes the place of one that was expected, so that is one error, not two. */
export function scoreCalls(
  expected: readonly ExpectedCall[],
  made: readonly MadeCall[],
): CallCounts {
  const counts = { correct: 0, wrongTool: 0, wrongArguments: 0, missed: 0, repeated: 0 };
  const unmatched = [...made];
  const seen = new Set<string>();
  let missing = 0;
  // The most exacting first, or a loose expectation could take the only call that fits a strict one.
  for (const wanted of expected.toSorted((a, b) => strictness(b) - strictness(a))) {
    const at = unmatched.findIndex((call) => !call.isVoid && fits(call, wanted));
    if (at < 0) missing++;
    else seen.add(canonical(unmatched.splice(at, 1)[0]));
  }
  counts.correct = expected.length - missing;
  for (const call of unmatched) {
    if (seen.has(canonical(call))) counts.repeated++;
    else if (expected.some(({ name }) => name === call.name)) counts.wrongArguments++;
    else counts.wrongTool++;
    seen.add(canonical(call));
  }
  counts.missed = Math.max(0, missing - counts.wrongTool - counts.wrongArguments);
  return counts;
}

function fits(call: ExpectedCall, wanted: ExpectedCall): boolean {
  const isSame = ([key, value]: [string, unknown]): boolean =>
    canonical(call.arguments?.[key]) === canonical(value);
  return call.name === wanted.name && Object.entries(wanted.arguments ?? {}).every(isSame);
}

function strictness(call: ExpectedCall): number {
  return Object.keys(call.arguments ?? {}).length;
}
