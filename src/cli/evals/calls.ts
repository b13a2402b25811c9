/** Sorts a model's calls into right and wrong. Each kind of wrong has its own cure, so they are kept apart. */
import { canonical } from "../../schema/values.ts";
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
  const paired = pairs(expected, made);
  const unmatched = made.filter((_, at) => !paired.has(at));
  const seen = new Set([...paired.keys()].map((at) => identity(made[at])));
  const missing = expected.length - paired.size;
  let repeated = 0;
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

/** Gives as many expectations as possible a call of their own. The keys are indexes into `made`. */
function pairs(
  expected: readonly ExpectedCall[],
  made: readonly MadeCall[],
): Map<number, ExpectedCall> {
  const paired = new Map<number, ExpectedCall>();
  // A call that is taken can still be had, if the expectation that has it can take another.
  function place(wanted: ExpectedCall, tried: Set<number>): boolean {
    for (const [at, call] of made.entries()) {
      if (tried.has(at) || !fits(call, wanted) || !endsAs(call, wanted)) continue;
      const holder = paired.get(at);
      if (holder && !place(holder, tried.add(at))) continue;
      paired.set(at, wanted);
      return true;
    }
    return false;
  }
  for (const wanted of expected) place(wanted, new Set());
  return paired;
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
