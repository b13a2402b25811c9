/** Adds trials up. An average can rise while one kind of task gets worse, so each scenario has its row. */
import type { CallCounts } from "./calls.ts";
import type { RetrievalCounts } from "./retrieval.ts";
import type { Trial } from "./run.ts";

export interface Summary {
  readonly tasks: number;
  readonly passed: number;
  readonly passRate: number;
  readonly calls?: CallCounts & { readonly accuracy: number };
  readonly retrieval?: RetrievalCounts & {
    readonly tasks: number;
    readonly recallAtK: number;
    readonly mrr: number;
  };
}

export function summaryOf(trials: readonly Trial[]): Summary {
  const passed = trials.filter((trial) => trial.passed).length;
  const calls = total(trials.flatMap((trial) => trial.calls ?? []));
  const retrievals = trials.flatMap((trial) => trial.retrieval ?? []);
  const retrieval = total(retrievals);
  const tasks = retrievals.length;
  const judged = Object.values<number>({ ...calls }).reduce((a, b) => a + b, 0);
  return {
    tasks: trials.length,
    passed,
    passRate: passed / trials.length,
    calls: calls && { ...calls, accuracy: judged === 0 ? 1 : calls.correct / judged },
    retrieval: retrieval && {
      ...retrieval,
      tasks,
      recallAtK: retrieval.recall / tasks,
      mrr: retrieval.reciprocalRank / tasks,
    },
  };
}

export interface Difference {
  readonly tasks: number;
  readonly passed: number;
  readonly baselinePassed: number;
  /** The pass rate less the baseline's, and its 95% interval. */
  readonly gain: number;
  readonly interval: readonly [low: number, high: number];
  readonly worse: boolean;
}

const Z_95 = 1.96;

/**
 * The two lists are of the same tasks in the same order, so only the tasks on which they disagree
 * are evidence. The interval is Agresti and Min's for paired proportions: half a task is added to
 * each of the four ways that a pair can fall, which keeps it honest when the counts are small.
 */
export function difference(trials: readonly Trial[], baseline: readonly Trial[]): Difference {
  const count = (ours: boolean, theirs: boolean): number =>
    trials.filter((trial, index) => trial.passed === ours && baseline[index]?.passed === theirs)
      .length;
  const both = count(true, true);
  const won = count(true, false);
  const lost = count(false, true);
  const padded = trials.length + 2;
  const centre = (won - lost) / padded;
  const margin = (Z_95 * Math.sqrt(won + lost + 1 - (won - lost) ** 2 / padded)) / padded;
  return {
    tasks: trials.length,
    passed: both + won,
    baselinePassed: both + lost,
    gain: (won - lost) / trials.length,
    interval: [Math.max(centre - margin, -1), Math.min(centre + margin, 1)],
    worse: lost > won,
  };
}

export interface Report {
  readonly model: string;
  readonly overall: Summary;
  readonly scenarios: Readonly<Record<string, Summary>>;
  readonly comparison?: {
    readonly against: string;
    readonly baseline: Summary;
    readonly overall: Difference;
    readonly scenarios: Readonly<Record<string, Difference>>;
  };
  readonly trials: readonly Trial[];
}

export function reportOn(
  model: string,
  trials: readonly Trial[],
  baseline?: { name: string; trials: readonly Trial[] },
): Report {
  const trialsOf = (list: readonly Trial[], name: string): Trial[] =>
    list.filter(({ scenario }) => scenario === name);
  const byScenario = <T>(measure: (name: string) => T): Record<string, T> =>
    Object.fromEntries(
      [...new Set(trials.map(({ scenario }) => scenario))].map((name) => [name, measure(name)]),
    );
  const comparison = baseline && {
    against: baseline.name,
    baseline: summaryOf(baseline.trials),
    overall: difference(trials, baseline.trials),
    scenarios: byScenario((name) =>
      difference(trialsOf(trials, name), trialsOf(baseline.trials, name)),
    ),
  };
  return {
    model,
    overall: summaryOf(trials),
    scenarios: byScenario((name) => summaryOf(trialsOf(trials, name))),
    comparison,
    trials,
  };
}

/** Field by field. Gives nothing for an empty list. */
function total<T extends Record<keyof T, number>>(all: readonly T[]): T | undefined {
  if (all.length === 0) return undefined;
  const sums: Record<string, number> = {};
  for (const [key, count] of all.flatMap((counts) => Object.entries<number>(counts))) {
    sums[key] = (sums[key] ?? 0) + count;
  }
  return sums as T;
}
