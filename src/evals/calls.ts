/** Sorts a model's calls into right and wrong. Each kind of wrong has its own cure, so they are kept apart. */
import { canonical } from "../schema/values.ts";
import type { ExpectedCall } from "./tasks.ts";

export interface CallCounts {
  correct: number;
  wrongTool: number;
  wrongArguments: number;
  wrongStatus: number;
  missed: number;
  repeated: number;
}

export interface MadeCall extends ExpectedCall {
  /** Stopped by the gate, so its arguments are wrong even if those that matter are right. */
  readonly isMalformed?: boolean;
}

/** Order does not count. A wrong call takes the place of one that was expected, so that is one error, not two. */
export function scoreCalls(
  expected: readonly ExpectedCall[],
  made: readonly MadeCall[],
): CallCounts {
  const wrong = { wrongTool: 0, wrongArguments: 0, wrongStatus: 0 };
  const unmatched = [...made];
  const seen = new Set<string>();
  let missing = 0;
  let repeated = 0;
  // The most exacting first, or a loose expectation could take the only call that fits a strict one.
  for (const wanted of expected.toSorted((a, b) => strictness(b) - strictness(a))) {
    const at = unmatched.findIndex((call) => fits(call, wanted) && endsAs(call, wanted));
    if (at < 0) missing++;
    else seen.add(identity(unmatched.splice(at, 1)[0]));
  }
  for (const call of unmatched) {
    const endedOtherwise = expected.some((wanted) => fits(call, wanted) && !endsAs(call, wanted));
    if (seen.has(identity(call))) repeated++;
    else if (endedOtherwise && !call.isMalformed) wrong.wrongStatus++;
    else if (expected.some(({ name }) => name === call.name)) wrong.wrongArguments++;
    else wrong.wrongTool++;
    seen.add(identity(call));
  }
  const missed = Math.max(0, missing - (unmatched.length - repeated));
  return { correct: expected.length - missing, ...wrong, missed, repeated };
}

function identity(call?: ExpectedCall): string {
  return canonical([call?.name, call?.arguments]);
}

function endsAs(call: ExpectedCall, wanted: ExpectedCall): boolean {
  return (call.status ?? "ok") === (wanted.status ?? "ok");
}

function fits(call: ExpectedCall, wanted: ExpectedCall): boolean {
  const isSame = ([key, value]: [string, unknown]): boolean =>
    canonical(call.arguments?.[key]) === canonical(value);
  return call.name === wanted.name && Object.entries(wanted.arguments ?? {}).every(isSame);
}

function strictness(call: ExpectedCall): number {
  return Object.keys(call.arguments ?? {}).length;
}
